// Draws lines of toned text with Ink.
import { Box, Text, type TextProps } from 'ink';
import { createContext, useContext, type ReactNode } from 'react';
import { textOf, type Line, type Tone } from '../lines.ts';

export const HasColor = createContext(false);

// Only the terminal's own palette, which its user has tuned to a dark or a light background.
const STYLES: Record<Tone, TextProps> = {
  good: { color: 'green' },
  bad: { color: 'red' },
  warn: { color: 'yellow' },
  accent: { color: 'cyan' },
  muted: { dimColor: true },
  strong: { bold: true },
  alarm: { color: 'red', inverse: true, bold: true },
  hue1: { color: 'cyan' },
  hue2: { color: 'magenta' },
  hue3: { color: 'blue' },
  hue4: { color: 'cyanBright' },
  hue5: { color: 'magentaBright' },
  hue6: { color: 'blueBright' },
};

export function Toned({ tone, children }: { tone?: Tone; children: ReactNode }) {
  const style = useContext(HasColor) && tone ? STYLES[tone] : {};
  return <Text {...style}>{children}</Text>;
}

export function Spans({ spans, wrap }: { spans: Line; wrap?: TextProps['wrap'] }) {
  return (
    <Text wrap={wrap}>
      {spans.map(({ text, tone }, index) => (
        <Toned key={index} tone={tone}>
          {text}
        </Toned>
      ))}
    </Text>
  );
}

/** A line that wraps keeps its indentation. */
function Paragraph({ spans }: { spans: Line }) {
  const [first, ...rest] = spans.slice(spans.findIndex(({ text }) => text.trim() !== ''));
  if (!first || textOf(spans).trim() === '') return <Text> </Text>;
  return (
    <Box paddingLeft={textOf(spans).search(/\S/)}>
      <Spans spans={[{ ...first, text: first.text.trimStart() }, ...rest]} />
    </Box>
  );
}

export function Lines({ lines }: { lines: Line[] }) {
  return (
    <Box flexDirection="column">
      {lines.map((spans, index) => (
        <Paragraph key={index} spans={spans} />
      ))}
    </Box>
  );
}
