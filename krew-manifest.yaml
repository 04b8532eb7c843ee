apiVersion: krew.googlecontainertools.github.com/v1alpha2
kind: Plugin
metadata:
  name: karmada
spec:
  description: |
    Shows what Karmada will do, then does it safely.

    Karmada's own plugin has the same name, so uninstall that one first.
  platforms:
  - bin: kubectl-karmada
    selector:
      matchLabels:
        arch: amd64
        os: linux
    sha256: 502332f765f442826246f09011cd1ff0509df2a9b6e1f4ffb5e80ef42e8524a2
    uri: https://example.com/kubectl-karmada/v0.1.0/kubectl-karmada-linux-amd64.tar.gz
  shortDescription: Preview and safely operate Karmada fleets
  version: v0.1.0
