export function condition(expression) {
    return `(${expression})`;
}
