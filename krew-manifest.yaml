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
    sha256: fff7978cdebe4d0d7f950e683e75a28089ca4329ae4f6cbadba0aae0f76d4946
    uri: https://example.com/kubectl-karmada/v0.1.0/kubectl-karmada-linux-amd64.tar.gz
  shortDescription: Preview and safely operate Karmada fleets
  version: v0.1.0
