"""The captures that tests/inspect/synthetic.c writes."""
import harness

PROGRAM = harness.BUILD / "tests" / "inspect" / "synthetic"
# The kernels' names, as they must read in any output.
NAMES = [
    "</script><script>document.title='broken'</script><!--",
    "=1+1",
    'a "quote", a ; and a\nnewline \033[31m',
    "bad \\xff\\xc0 bytes, good \u00e9",
    "void blas::gemm<float, 4>(float*)",
    "plain",
]
MANGLED = "_ZN4blas4gemmIfLi4EEEvPT_"


def write(space, launches, calls=0, processes=1, died=False, name="capture"):
    path = space.dir / name
    space.command(PROGRAM, path, launches, calls, processes, *["died"] * died)
    return path


def enqueued_ns(launch):
    return 10**9 + launch * 100_000


def duration_ns(launch):
    return (launch % 6 + 1) * 10_000
