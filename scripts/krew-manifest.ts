import { writeYaml } from '../src/kube/yaml/write.ts';
import { programName, type Platform } from './platforms.ts';

interface Archive extends Platform {
  file: string;
  sha256: string;
}

const DESCRIPTION = `Shows what Karmada will do, then does it safely.

Karmada's own plugin has the same name, so uninstall that one first.
`;

export function krewManifest(version: string, baseUrl: string, archives: Archive[]): string {
  return writeYaml({
    apiVersion: 'krew.googlecontainertools.github.com/v1alpha2',
    kind: 'Plugin',
    metadata: { name: 'karmada' },
    spec: {
      version: `v${version}`,
      shortDescription: 'Preview and safely operate Karmada fleets',
      description: DESCRIPTION,
      platforms: archives.map(({ file, os, arch, sha256 }) => ({
        selector: { matchLabels: { os, arch } },
        uri: `${baseUrl}/${file}`,
        sha256,
        bin: programName({ os, arch }),
      })),
    },
  });
}
