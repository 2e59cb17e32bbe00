"""`graphsvc report`: audience insight as one HTML file, and as CSV."""

import logging

import click

from graphsvc.cli.common import open_runtime, write_csv

log = logging.getLogger(__name__)
FILE = click.Path(dir_okay=False, allow_dash=True)


@click.command()
@click.option("--brand", metavar="ID", help="The brand to describe.  [default: an overview of the largest]")
@click.option("--against", metavar="ID", help="A competitor as the baseline.  [default: everyone]")
@click.option("--post", metavar="ID", help="Add this post's likeliest audience.")
@click.option("--draft", metavar="TEXT", multiple=True, help="Add a draft's likeliest audience; two are compared.")
@click.option("--out", type=FILE, default="report.html", help="The page; or only CSV, if the name ends in .csv.")
@click.option("--csv", "csv_file", type=FILE, help="Also write the figures as CSV.")
def report(
    brand: str | None,
    against: str | None,
    post: str | None,
    draft: tuple[str, ...],
    out: str,
    csv_file: str | None,
) -> None:
    """Describe a brand's audience, and what each personality trait responds to."""
    if against is not None and brand is None:
        raise click.UsageError("--against needs --brand.")
    if len(draft) > 2:
        raise click.UsageError("Give --draft once, or twice to compare.")

    from graphsvc.services.report import gather_report
    from graphsvc.services.report_csv import COLUMNS, report_rows
    from graphsvc.services.report_html import render_report

    gathered = gather_report(open_runtime(), brand, against, post, draft)
    only_csv = out.lower().endswith(".csv")
    if not only_csv:
        page = render_report(gathered)
        with click.open_file(out, "w", encoding="utf-8", atomic=out != "-") as file:
            file.write(page)
    for path in filter(None, [out if only_csv else None, csv_file]):
        write_csv(path, COLUMNS, report_rows(gathered))
    if files := [path for path in (out, csv_file) if path not in (None, "-")]:
        log.info("Wrote %s", " and ".join(map(str, files)))
