# The usual kinds, written as charts render them: empty maps, nulls, zeros and loose quantities.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: shop
  labels:
    app.kubernetes.io/name: shop
    app.kubernetes.io/managed-by: Helm
  annotations:
automountServiceAccountToken: false
imagePullSecrets:
  - name: registry
secrets: []
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: shop
  annotations: {}
data:
  empty: ''
  limits: '1000m'
  app.yaml: |
    a: 1
binaryData:
  logo: AAEC
---
apiVersion: v1
kind: Secret
metadata:
  name: shop
data:
  user: cm9vdA==
  blank: ''
stringData:
  password: hush
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: shop
spec:
  accessModes: [ReadWriteOnce]
  storageClassName: ''
  resources:
    requests:
      storage: 1024Mi
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop
  creationTimestamp: null
  labels:
    app: shop
spec:
  replicas: 2
  minReadySeconds: 0
  strategy: {}
  selector:
    matchLabels:
      app: shop
  template:
    metadata:
      creationTimestamp: null
      annotations:
        checksum/config: abc
      labels:
        app: shop
    spec:
      serviceAccountName: shop
      hostNetwork: false
      priorityClassName: ''
      enableServiceLinks: false
      nodeSelector: {}
      imagePullSecrets: []
      securityContext:
        fsGroup: 0
      affinity:
        podAffinity:
        nodeAffinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 1
              podAffinityTerm:
                topologyKey: kubernetes.io/hostname
                labelSelector:
                  matchLabels:
                    app: shop
      tolerations:
        - { key: spot, operator: Exists, effect: NoExecute, tolerationSeconds: 0 }
      topologySpreadConstraints:
        - { maxSkew: 1, topologyKey: zone, whenUnsatisfiable: ScheduleAnyway }
      initContainers:
        - name: wait
          image: busybox
          command: [sh, -c, '']
      containers:
        - name: app
          image: example.com:5000/shop:1.0
          args: []
          securityContext:
            privileged: false
            runAsUser: 0
            seLinuxOptions: {}
            capabilities:
              add: []
              drop: [ALL]
          ports:
            - { name: http, containerPort: 8080 }
            - { name: dns, containerPort: 53, protocol: UDP }
          env:
            - { name: A, value: '1' }
            - { name: BLANK, value: '' }
            - name: POD
              valueFrom:
                fieldRef:
                  fieldPath: metadata.name
            - name: CORES
              valueFrom:
                resourceFieldRef:
                  resource: limits.cpu
            - name: PASSWORD
              valueFrom:
                secretKeyRef: { name: shop, key: password, optional: false }
          resources:
            requests: { cpu: 0.5, memory: 0.5Gi }
            limits: { cpu: 2000m, memory: 1024Mi }
          livenessProbe:
            initialDelaySeconds: 0
            httpGet:
              port: http
              httpHeaders:
                - { name: X-Blank, value: '' }
          readinessProbe:
            tcpSocket: { port: 8080 }
          startupProbe:
            grpc: { port: 9000 }
          lifecycle:
            preStop:
              sleep: { seconds: 5 }
          volumeMounts:
            - { name: config, mountPath: /etc/shop, readOnly: false, subPath: '' }
            - { name: data, mountPath: /data }
      volumes:
        - name: config
          configMap: { name: shop }
        - name: data
          persistentVolumeClaim: { claimName: shop, readOnly: false }
        - name: tmp
          emptyDir: { medium: '', sizeLimit: 0.5Gi }
        - name: bare
        - name: keys
          csi: { driver: keys.example.com, readOnly: false, volumeAttributes: { class: shop } }
        - name: token
          projected:
            sources:
              - serviceAccountToken: { path: token }
              - downwardAPI:
                  items:
                    - { path: labels, fieldRef: { fieldPath: metadata.labels } }
        - name: scratch
          ephemeral:
            volumeClaimTemplate:
              spec:
                accessModes: [ReadWriteOnce]
                resources: { requests: { storage: 1Gi } }
status: {}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: shop
spec:
  serviceName: headless
  podManagementPolicy: ''
  updateStrategy:
    type: RollingUpdate
    rollingUpdate: {}
  selector:
    matchLabels: { app: db }
  template:
    metadata:
      labels: { app: db }
    spec:
      containers:
        - { name: db, image: 'postgres:latest' }
  volumeClaimTemplates:
    - metadata:
        name: data
        annotations: {}
      spec:
        accessModes: [ReadWriteOnce]
        resources: { requests: { storage: 8Gi } }
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: shop
spec:
  updateStrategy:
    rollingUpdate: { maxUnavailable: 10% }
  selector:
    matchLabels: { app: agent }
  template:
    metadata:
      labels: { app: agent }
    spec:
      hostNetwork: true
      containers:
        - name: agent
          image: agent:1
          ports: [{ containerPort: 9100 }]
      volumes:
        - { name: root, hostPath: { path: / } }
---
apiVersion: batch/v1
kind: Job
metadata:
  name: shop
spec:
  ttlSecondsAfterFinished: 0
  template:
    metadata:
      name: migrate
      labels: { app: migrate }
    spec:
      restartPolicy: Never
      containers:
        - { name: migrate, image: 'shop:1.0' }
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: shop
spec:
  schedule: '0 * * * *'
  failedJobsHistoryLimit: 0
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: OnFailure
          containers:
            - { name: report, image: 'shop:1.0' }
---
apiVersion: v1
kind: Service
metadata:
  name: shop
spec:
  sessionAffinity: None
  selector: { app: shop }
  ports:
    - { name: http, port: 80, targetPort: http, nodePort: null }
    - { name: metrics, port: 9090 }
---
apiVersion: v1
kind: Service
metadata:
  name: headless
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: { app: db }
  ports: [{ port: 5432 }]
---
apiVersion: v1
kind: Service
metadata:
  name: outside
spec:
  clusterIP: None
  ports: [{ port: 443 }]
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: shop
spec:
  ingressClassName: nginx
  tls: [{ hosts: [shop.example.com], secretName: shop }]
  rules:
    - host: shop.example.com
      http:
        paths:
          - {
              path: /,
              pathType: Prefix,
              backend: { service: { name: shop, port: { number: 80 } } },
            }
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: shop
spec:
  podSelector: {}
  egress: []
  ingress:
    - ports: [{ port: 80 }, { port: 443 }]
      from: [{ podSelector: { matchLabels: {} } }]
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: shop
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: shop }
  maxReplicas: 5
  behavior:
    scaleDown: { stabilizationWindowSeconds: 60 }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: shop
spec:
  maxUnavailable: 0
  selector:
    matchLabels: { app: shop }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: shop
rules:
  - { apiGroups: [''], resources: [pods], verbs: [get], resourceNames: [] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: shop
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: shop }
subjects:
  - { kind: ServiceAccount, name: shop, namespace: default, apiGroup: '' }
  - { kind: Group, name: staff }
---
apiVersion: v1
kind: LimitRange
metadata:
  name: shop
spec:
  limits:
    - { type: Container, max: { cpu: 4000m }, min: { memory: 1Mi } }
---
apiVersion: v1
kind: ResourceQuota
metadata:
  name: shop
spec:
  hard: { pods: 1000 }
---
apiVersion: shop.example.com/v1
kind: Kiosk
metadata:
  name: shop
  labels: {}
spec:
  tills: [{ name: a }]
  note: ''
  extras: {}
