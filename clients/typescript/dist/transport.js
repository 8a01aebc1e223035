export const encoder = new TextEncoder();
export const decoder = new TextDecoder();
/** Text that is new each time. crypto.randomUUID would need a page with HTTPS. */
export function newKey() {
    return crypto.getRandomValues(new Uint32Array(4)).join("-");
}
/** JSON.stringify would write NaN as null, which kbd would take for a field that is left out. */
export function toJson(value) {
    const text = JSON.stringify(value);
    if (!text.includes("null"))
        return text;
    return JSON.stringify(value, (key, item) => {
        if (typeof item === "number" && !Number.isFinite(item))
            throw new RangeError(`${key} is ${item}, which JSON can't hold`);
        return item;
    });
}
