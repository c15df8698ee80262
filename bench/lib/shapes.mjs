// Large results of several shapes, the same at every run. Each holds `needle` once, in its last item.

export const needle = 'zebra-quartz';

const prose = 'The café by the bridge opens at dawn 🌉, and its "usual" order is tea with toast. ';

/** Makes items until they add up to `bytes`, counting one separator for each. */
function fill(bytes, item) {
    const items = [];
    for (let size = 0; size < bytes; size += Buffer.byteLength(items.at(-1)) + 1) items.push(item(items.length, 'ok'));
    items.push(item(items.length, needle));
    return items;
}

const paper = (id, tag) => JSON.stringify({ id, title: `Paper ${id}`, abstract: prose.repeat(48), tag });
const point = (id, tag) => JSON.stringify(tag === needle ? { id, tag } : { id });
const clip = (id, tag) =>
    JSON.stringify({ id, note: prose, span: { from: id * 40, to: id * 40 + 39 }, effects: [{ gain: 0.5, tag }] });
const logLine = (id, tag) => `${new Date(id * 1000).toISOString()} INFO request ${id} ${tag}: ${prose}`;

function timeline(bytes) {
    const clips = fill(bytes, clip);
    const perTrack = Math.ceil(clips.length / 8);
    const tracks = Array.from({ length: 8 }, (_, track) => {
        return `{"name":"Track ${track}","clips":[${clips.slice(track * perTrack, (track + 1) * perTrack)}]}`;
    });
    return `{"project":{"name":"Film","fps":25},"timeline":{"tracks":[${tracks}]}}`;
}

const sameRecords = (pages, text) => JSON.stringify(pages.flatMap((page) => JSON.parse(page))) === text;
const sameText = (pages, text) => pages.join('') === text;

function everyClip(pages, text) {
    const clips = (part) => part.split('"effects"').length;
    return clips(pages.join('')) === clips(text);
}

/** `make(bytes)` gives the result's text, and `isWhole(pages, text)` says whether the pages hold all of it. */
export const shapes = {
    'large records': { make: (bytes) => `[${fill(bytes, paper)}]`, isWhole: sameRecords },
    'small records': { make: (bytes) => `[${fill(bytes, point)}]`, isWhole: sameRecords },
    'nested object': { make: timeline, isWhole: everyClip },
    'log text': { make: (bytes) => `${fill(bytes, logLine).join('\n')}\n`, isWhole: sameText },
};
