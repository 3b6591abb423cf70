"""How the inner loops are compiled: on first use, cached on disk, and free of the GIL."""

from functools import partial

from numba import njit

# Every fast-maths flag but those that assume away infinities, which mean "not reached yet".
_FAST_MATHS = {"contract", "reassoc", "arcp", "nsz"}
_compile = partial(njit, cache=True, nogil=True, error_model="numpy", fastmath=_FAST_MATHS)

kernel = _compile(_nrt=True)

# For loops that allocate nothing, and the steps they call once a pixel. Without numba's runtime
# (NRT) nothing counts references to a NamedTuple's arrays, which costs more than the arithmetic.
step = _compile(_nrt=False, forceinline=True)
