"""The optimiser that all parts of the model share."""

from collections.abc import Callable
from typing import Any

import jax
import numpy as np
import optax
from numpy.typing import NDArray

Array = NDArray[Any]
Params = dict[str, Any]

random = np.random.default_rng(1)


def initial(rows: int, columns: int, gain: float = 1) -> Array:
    """Draws a layer's first weights."""
    weights: Array = random.standard_normal((rows, columns)) * gain / rows**0.5
    return weights.astype(np.float32)


def principal(vectors: Array, count: int) -> Array:
    """Projects vectors on their first principal components, partly whitened, with a mean square of 1."""
    centred = vectors - vectors.mean(0)
    variances, axes = np.linalg.eigh(centred.T @ centred)
    projected: Array = centred @ (axes[:, -count:] / variances[-count:] ** 0.25)
    projected /= projected.std()
    return projected


def fit(loss: Callable[..., Any], params: Params, batch: Callable[[], tuple[Any, ...]], steps: int, rate: float, decay: float = 0) -> Params:
    """Minimises loss(params, *batch()) with AdamW."""
    optimiser = optax.adamw(optax.warmup_cosine_decay_schedule(0, rate, steps // 20, steps), weight_decay=decay)

    def step(params: Params, state: Any, *data: Any) -> tuple[Params, Any, Any]:
        value, gradient = jax.value_and_grad(loss)(params, *data)
        updates, state = optimiser.update(gradient, state, params)
        return optax.apply_updates(params, updates), state, value

    compiled, state = jax.jit(step, donate_argnums=(0, 1)), optimiser.init(params)
    for i in range(steps):
        params, state, value = compiled(params, state, *batch())
        if (i + 1) % (steps // 4) == 0:
            print(f"  {loss.__name__}: step {i + 1}, loss {value:.3f}", flush=True)
    return {key: np.asarray(value) for key, value in params.items()}
