from workers.cli.shared import ConfigOption
from workers.cli.showing import printable


def taxonomy(config: ConfigOption = None) -> None:
    """Show the parents and synonyms of the classes, merged from all vocabularies, and any conflicts."""
    from workers.config.load import load_settings

    tree = load_settings(config).taxonomy.tree
    if not tree.concepts:
        print("The config has no taxonomy.")
    for concept in sorted(
        tree.concepts, key=lambda concept: [above.name for above in concept.lineage()[::-1]]
    ):
        synonyms = f" ({', '.join(concept.synonyms)})" if concept.synonyms else ""
        print(printable(f"{'  ' * (len(concept.lineage()) - 1)}{concept.name}{synonyms}"))
    for conflict in tree.conflicts:
        print(printable(f"Conflict: {conflict}"))
