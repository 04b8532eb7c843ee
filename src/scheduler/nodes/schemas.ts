// The fields of a member's Nodes and Pods that an estimator reads. A snapshot saves just these.
import type { InferOutput } from 'valibot';
import { boolean, fields, listOf, mapOf, optional, quantity, text } from '../../kube/schema.ts';

const amounts = optional(mapOf(quantity));

export const nodeSchema = fields({
  metadata: fields({ name: text, labels: optional(mapOf(text)) }),
  spec: optional(
    fields({
      unschedulable: optional(boolean),
      taints: optional(listOf(fields({ key: text, value: optional(text), effect: text }))),
    }),
  ),
  status: optional(fields({ allocatable: amounts })),
});

const containers = optional(listOf(fields({ resources: optional(fields({ requests: amounts })) })));

export const podSchema = fields({
  metadata: fields({ name: text, namespace: optional(text) }),
  spec: optional(
    fields({ nodeName: optional(text), containers, initContainers: containers, overhead: amounts }),
  ),
  status: optional(fields({ phase: optional(text) })),
});

export type Node = InferOutput<typeof nodeSchema>;
export type Pod = InferOutput<typeof podSchema>;
