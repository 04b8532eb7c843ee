// The image overrider: changes the registry, repository or tag of an image reference.
import { Failure } from '../../base/errors.ts';
import type { ImageOverrider } from '../../karmada/api/policy.ts';

interface Image {
  Registry: string;
  Repository: string;
  /** A tag, or else a digest. */
  Tag: string;
}

const LABEL = /[a-zA-Z\d](?:[a-zA-Z\d-]*[a-zA-Z\d])?/.source;
const HOST = `(?:${LABEL}(?:\\.${LABEL})*|\\[[a-fA-F\\d:]+\\])(?::\\d+)?`;
const SEGMENT = /[a-z\d]+(?:(?:[._]|__|-+)[a-z\d]+)*/.source;
const TAG = /\w[\w.-]{0,127}/.source;
const DIGEST = /[A-Za-z][A-Za-z\d]*(?:[-_+.][A-Za-z][A-Za-z\d]*)*:[\da-fA-F]{32,}/.source;
const KNOWN_DIGEST = /sha256:[\da-f]{64}|sha384:[\da-f]{96}|sha512:[\da-f]{128}/.source;

const REFERENCE = new RegExp(
  `^((?:${HOST}/)?${SEGMENT}(?:/${SEGMENT})*)(?::(${TAG}))?(?:@(${KNOWN_DIGEST}))?$`,
);
const TAG_OR_DIGEST = new RegExp(`^(?:${TAG}|${DIGEST})$`);

/** Of an image with both a tag and a digest, Karmada keeps the tag. */
function parseImage(text: string, subject: string): Image {
  const [, name, tag, digest] = REFERENCE.exec(text) ?? [];
  if (name === undefined) throw new Failure(`${subject} is not a valid image`);
  const [first = '', ...rest] = name.split('/');
  const hasRegistry = rest.length > 0 && (/[.:]/.test(first) || first === 'localhost');
  return {
    Registry: hasRegistry ? first : '',
    Repository: hasRegistry ? rest.join('/') : name,
    Tag: tag ?? digest ?? '',
  };
}

function formatImage({ Registry, Repository, Tag }: Image): string {
  const separator = Tag.includes(':') ? '@' : ':';
  return `${Registry && `${Registry}/`}${Repository}${Tag && separator + Tag}`;
}

/** `subject` is what an error calls the text. */
export function overrideImage(
  text: string,
  overrider: ImageOverrider,
  subject = `"${text}"`,
): string {
  const { operator, value = '' } = overrider;
  const component = overrider.component as keyof Image;
  const image = parseImage(text, subject);
  if (operator === 'remove') return formatImage({ ...image, [component]: '' });
  const result = operator === 'add' ? image[component] + value : value;
  const isIgnored = component === 'Tag' && !TAG_OR_DIGEST.test(result);
  return formatImage(isIgnored ? image : { ...image, [component]: result });
}
