// Watches every namespace of a lab: the bindings, and the pods in each member.
import { EventEmitter } from 'node:events';
import { Mirror } from '../../../scripts/lab/mirror.ts';

/** Emits `pod:NAMESPACE` and `binding:NAMESPACE` with each version of an object. */
export class Watcher extends EventEmitter {
  constructor(lab) {
    super();
    const mirror = (context, path, topic) =>
      new Mirror(lab.api(context), path, (object) => {
        this.emit(`${topic}:${object.metadata.namespace}`, object, context);
      });
    this.bindings = mirror('karmada', '/apis/work.karmada.io/v1alpha2/resourcebindings', 'binding');
    this.pods = new Map(lab.members.map((name) => [name, mirror(name, '/api/v1/pods', 'pod')]));
  }

  stop() {
    for (const mirror of [this.bindings, ...this.pods.values()]) mirror.stop();
  }
}
