"""Rows of the benchmark's table."""


def report(measure, value, target="", met=True):
    print(f"| {measure} | {value} | {target}{'' if met else ' **missed**'} |", flush=True)


def report_ratio(measure, value, unit, reference, most):
    ratio = value / reference
    shown = f"{value:,.2f} {unit} ({ratio:.3f} × {reference:,.2f} {unit})"
    report(measure, shown, f"≤ {most:.3g} ×", ratio <= most)


def report_limit(measure, value, unit, most):
    report(measure, f"{value:,.1f} {unit}", f"≤ {most:,} {unit}", value <= most)
