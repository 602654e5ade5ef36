from pathlib import Path

EXAMPLE = Path(__file__).parents[2] / "examples" / "sums"


def test_the_example_of_another_domain_finds_the_forgotten_carry(start, tdbkt, namespace):
    start("launch", EXAMPLE / "sums.launch.xml", f"namespace:={namespace}")
    printed = tdbkt("exec", "python", EXAMPLE / "sums.py", "--ros-args", "-r", f"__ns:=/{namespace}").stdout
    # The classic update of a half gives 0.9 / (0.9 + 0.1), and 0.1 / (0.1 + 0.7).
    assert printed.splitlines()[-1].startswith("30 s: units 0.90, carry 0.1")
