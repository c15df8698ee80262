// The clock, statistics and tables that every part uses.

/** Milliseconds on a clock that reads the same in every process of this machine. */
export const now = () => Number(process.hrtime.bigint()) / 1e6;

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

export const milliseconds = (value) => `${value.toFixed(value < 10 ? 2 : 0)} ms`;
export const megabytes = (bytes) => `${(bytes / 1e6).toFixed(1)} MB`;

/** Prints the head of a Markdown table, and returns a function that prints one row. */
export function table(headings) {
    const printRow = (cells) => console.log(`| ${cells.join(' | ')} |`);
    printRow(headings);
    printRow(headings.map(() => '---'));
    return printRow;
}
