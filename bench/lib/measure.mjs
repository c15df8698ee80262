// The clock, statistics and tables that every part uses.

/** Milliseconds on a clock that reads the same in every process of this machine. */
export const now = () => Number(process.hrtime.bigint()) / 1e6;

export const percentile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor(values.length * share)];
export const median = (values) => percentile(values, 0.5);
export const sum = (values) => values.reduce((a, b) => a + b, 0);

/** Runs `action` so many times, one after another, and gives the results. It starts no more after `limit` ms. */
export async function repeat(times, action, limit = Infinity) {
    const results = [];
    for (const end = now() + limit; results.length < times && now() < end; ) results.push(await action(results.length));
    return results;
}

/** Runs `action` so many times at once, and gives the results. */
export const together = (times, action) => Promise.all(Array.from({ length: times }, (_, index) => action(index)));

export async function timed(action) {
    const start = now();
    await action();
    return now() - start;
}

export const microseconds = (value) => `${(value * 1000).toFixed(0)} µs`;
export const whole = (value) => Math.round(value).toLocaleString('en');
export const milliseconds = (value) => `${value.toFixed(value < 10 ? 2 : 0)} ms`;
export const megabytes = (bytes) => `${(bytes / 1e6).toFixed(1)} MB`;

/** Prints the head of a Markdown table, and returns a function that prints one row. */
export function table(headings) {
    const printRow = (cells) => console.log(`| ${cells.join(' | ')} |`);
    console.log();
    printRow(headings);
    printRow(headings.map(() => '---'));
    return printRow;
}
