package engine

// Semantics goes up with every release in which some file, seed and list of calls
// give another history than before. Whoever records calls in order to replay them
// should record this too.
const Semantics = 2
