from axe_playwright_python.sync_playwright import Axe


def violations(page):
    """What axe finds on the page as it stands, in the light scheme and the dark one."""
    page.evaluate(Axe().axe_script)
    found = []
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        results = page.evaluate("axe.run({resultTypes: ['violations']})")
        found += [
            f"{page.url} ({scheme}): {rule['id']} at {node['target']}: {node['failureSummary']}"
            for rule in results["violations"]
            for node in rule["nodes"][:3]
        ]
    return found
