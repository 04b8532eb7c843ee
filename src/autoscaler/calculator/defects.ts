// Karmada's known defects, as switches. The calculator reproduces each unless it is in `Fixes`.

export const DEFECTS = {
  doubleCalibration: 'an Object AverageValue is calibrated twice',
  podCollision: 'pods of one name in different clusters are taken for one',
  compounding: 'replicas that are not scheduled yet inflate the next proposal',
  shrunkenSum: "a lost cluster shrinks an Object metric's sum",
  dilution: 'metrics from clusters that the workload is not bound to are counted',
  namesake: "another namespace's binding of the same name is used",
  sidecars: 'native sidecars count as usage, but not as requests',
  overflow: 'a huge proposal overflows, and drops to the minimum',
  valuePanic: 'an Object target of type Value with only averageValue crashes the controller',
  tolerance: 'behavior.*.tolerance is discarded',
  zeroReplicas: 'a target with no replicas is not seen as switched off',
  blindScaleDown: 'it scales down while a member that holds replicas cannot be read',
  warming: 'Ready pods whose CPU samples are too new are left out, so the rest look idle',
  overlap: 'the load on old pods, which an eviction or a surge keeps running, is not counted',
} as const;

export type Defect = keyof typeof DEFECTS;
export type Fixes = ReadonlySet<Defect>;

export const ALGORITHMS = ['karmada', 'corrected'] as const;
export type Algorithm = (typeof ALGORITHMS)[number];

export const ALL_DEFECTS = Object.keys(DEFECTS) as Defect[];

export const FIXES: Record<Algorithm, Fixes> = {
  karmada: new Set(),
  corrected: new Set(ALL_DEFECTS),
};
