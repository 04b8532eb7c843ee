// Runs the plugin from source.
import { start } from '../src/entry.ts';

await start();
