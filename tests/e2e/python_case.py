"""What the tests of --python share."""
import harness

SCRIPTS = harness.ROOT / "tests" / "apps" / "python"


def place(script, comment):
    """The file and line that ends with this comment."""
    [number] = [number for number, line in enumerate(script.read_text().splitlines(), 1)
                if line.endswith(f"  # {comment}")]
    return f"{script.name}:{number}"


def shapes(workspace, path, launch):
    """Such as "float32[4, 6]", for each array of a launch."""
    arguments = workspace.json("clinspect", "show", path, "--kernel", launch["id"])["arguments"]
    return [f"{one['label']['type']}{one['label']['shape']}" for one in arguments
            if "label" in one and not one["label"]["incidental"]]
