"""`build`, `search`, `install` and `list`: making a skill from a crawl, and using it."""

from pathlib import Path

import click

from webtoskill.cli import main
from webtoskill.cli.options import FILE, FOLDER, short_lived, target_option
from webtoskill.cli.reports import index_option


@main.command()
@index_option
@click.option("--metadata", "metadata_file", required=True, type=FILE, help="The skill's metadata, as JSON.")
@click.option("--zip-out", required=True, type=FILE, help="The zip to write.")
@target_option
def build(index: Path, metadata_file: Path, zip_out: Path, target: str) -> None:
    """Stage 3: package a crawl as a skill zip."""
    from webtoskill.outputs.skill import metadata
    from webtoskill.outputs.skill.build import Crawl, build

    if zip_out.suffix.lower() not in (".zip", ".skill"):
        raise click.BadParameter("the name must end in .zip.", param_hint="--zip-out")
    crawl = Crawl.read(index)
    built = build(crawl, metadata.load(metadata_file, crawl.rows), zip_out, target)
    for warning in built.warnings:
        click.echo(f"Warning: {warning}", err=True)
    click.echo(built.path.absolute())


# Unknown options are words of the query, such as --dry-run; -h is one too.
@main.command(context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@click.argument("skill", type=click.Path(path_type=Path))
@click.argument("words", metavar="[QUERY]...", nargs=-1)
@click.option("--query", "queries", metavar="TEXT", multiple=True, help="One phrasing of the question. Repeatable.")
@click.option("--limit", default=3, show_default=True, help="Results to return, 1 to 5.")
@short_lived
def search(skill: Path, words: tuple[str, ...], queries: tuple[str, ...], limit: int) -> None:
    """Search a skill, as its own script does.

    SKILL is a zip, a skill's folder, a task folder, or the name of an installed skill. QUERY is a sentence, a name,
    an error message, or terms written a|b|c. The rankings of several phrasings are fused.
    """
    from webtoskill.outputs.skill.source import library
    from webtoskill.portable.search.reply import search

    if not words and not queries:
        raise click.UsageError("Give a query after the skill, or with --query.")
    with library(_built_in(skill) if skill.exists() else _installed_as(skill)) as pages:
        click.echo(search(pages, [" ".join(words), *queries] if words else queries, limit))


@main.command()
@click.argument("skill")
@click.option("--project", is_flag=True, help="Install under the current folder instead of your home folder.")
@click.option("--to", type=FOLDER, help="Install into this skills folder only.")
@click.option("--name", help="Install under this name instead of the skill's own.")
@click.option("--force", is_flag=True, help="Replace a skill of that name even if it is from another source.")
def install(skill: str, project: bool, to: Path | None, name: str | None, force: bool) -> None:
    """Unpack a skill into .claude/skills and .agents/skills.

    SKILL is a zip, a skill's folder, a task folder, or web-to-skill: the skill with which an agent builds skills.
    """
    from webtoskill.outputs.skill.install import WORKFLOW, agent_folders, install

    if project and to:
        raise click.UsageError("Give --project or --to, not both.")
    if skill != WORKFLOW and (built := _built_in(Path(skill))) != Path(skill):
        skill = str(built)
    for place in install(skill, [to] if to else agent_folders(Path.cwd() if project else Path.home()), force, name):
        click.echo(place)


@main.command("list")
@click.option("--project", is_flag=True, help="Look only under the current folder.")
@click.option("--to", type=FOLDER, help="Look only in this skills folder.")
def list_skills(project: bool, to: Path | None) -> None:
    """Show the installed skills that were built from a site.

    Each line has a skill's name, source, date of the latest change, pages and folders, with tabs between them.
    It looks in .claude/skills and .agents/skills, under your home folder and the current one.
    """
    from webtoskill.crawl.coverage import counted
    from webtoskill.outputs.skill.install import agent_folders
    from webtoskill.outputs.skill.installed import installed_skills
    from webtoskill.outputs.skill.metadata import one_line

    if project and to:
        raise click.UsageError("Give --project or --to, not both.")
    folders = [to] if to else agent_folders(Path.home()) * (not project) + agent_folders(Path.cwd())
    skills: dict[tuple[str, ...], list[str]] = {}
    for place, origin in installed_skills(folders):
        facts = ("damaged", "-", "-")
        if origin:
            facts = (origin.source, origin.date or "-", counted(len(origin.urls), "page"))
        skills.setdefault((place.name, *facts), []).append(str(place.parent))
    for fields, places in sorted(skills.items()):
        click.echo("\t".join(map(one_line, (*fields, ", ".join(places)))))
    if not skills:
        click.echo("No skill is installed; `webtoskill skill URL --install` builds and installs one.", err=True)


def _built_in(path: Path) -> Path:
    """The zip of a task folder. Any other path is returned as it is."""
    if not path.is_dir() or (path / "SKILL.md").exists():
        return path
    from webtoskill.store.task import TaskFolder

    zips = sorted(TaskFolder(path).zips.glob("*.zip"))
    if len(zips) > 1:
        raise click.ClickException(f"{path} holds several skills; give one of {', '.join(map(str, zips))}.")
    return zips[0] if zips else path


def _installed_as(name: Path) -> Path:
    """The folder of the installed skill with this name, a project's before the user's; else the name itself."""
    from webtoskill.outputs.skill.install import agent_folders

    places = (folder / name for root in (Path.cwd(), Path.home()) for folder in agent_folders(root))
    return next(filter(Path.is_dir, places), name)
