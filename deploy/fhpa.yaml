# Apply this to the cluster that hosts Karmada. docs/controllers.md says how to make the Secret.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: kubectl-karmada-fhpa
  namespace: karmada-system
spec:
  replicas: 2
  selector:
    matchLabels:
      app: kubectl-karmada-fhpa
  template:
    metadata:
      labels:
        app: kubectl-karmada-fhpa
    spec:
      automountServiceAccountToken: false
      containers:
        - name: controller
          image: kubectl-karmada:0.1.0
          args:
            - fhpa
            - run
            - --kubeconfig=/etc/karmada/kubeconfig
            - --listen=:8080
            - --log-format=json
          ports:
            - name: http
              containerPort: 8080
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 5
          readinessProbe:
            httpGet: { path: /readyz, port: http }
          resources:
            requests: { cpu: 100m, memory: 256Mi }
            limits: { memory: 1Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            runAsNonRoot: true
            capabilities: { drop: [ALL] }
            seccompProfile: { type: RuntimeDefault }
          volumeMounts:
            # With a subPath, the tokenFile would never be renewed.
            - { name: kubeconfig, mountPath: /etc/karmada, readOnly: true }
      volumes:
        - name: kubeconfig
          secret: { secretName: kubectl-karmada-fhpa }
