import { readFileSync } from 'node:fs';

/** The sandbox's own Lua. The bundler replaces each read with the file's text. */
export const RUNTIME = {
  base: readFileSync(new URL('./runtime/base.lua', import.meta.url), 'utf8'),
  boot: readFileSync(new URL('./runtime/boot.lua', import.meta.url), 'utf8'),
  check: readFileSync(new URL('./runtime/check.lua', import.meta.url), 'utf8'),
  format: readFileSync(new URL('./runtime/format.lua', import.meta.url), 'utf8'),
  karmada: readFileSync(new URL('./runtime/karmada.lua', import.meta.url), 'utf8'),
  math: readFileSync(new URL('./runtime/math.lua', import.meta.url), 'utf8'),
  modules: readFileSync(new URL('./runtime/modules.lua', import.meta.url), 'utf8'),
  numbers: readFileSync(new URL('./runtime/numbers.lua', import.meta.url), 'utf8'),
  os: readFileSync(new URL('./runtime/os.lua', import.meta.url), 'utf8'),
  plain: readFileSync(new URL('./runtime/plain.lua', import.meta.url), 'utf8'),
  key_order: readFileSync(new URL('./runtime/key-order.lua', import.meta.url), 'utf8'),
  string: readFileSync(new URL('./runtime/string.lua', import.meta.url), 'utf8'),
  table: readFileSync(new URL('./runtime/table.lua', import.meta.url), 'utf8'),
};
