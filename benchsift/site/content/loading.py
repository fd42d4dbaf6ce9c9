"""Reads from the warehouse all that the pages show."""

from functools import cache

from duckdb import DuckDBPyConnection

from benchsift.answers.question import NameReader
from benchsift.estimates.estimator import Estimator
from benchsift.site.content.cards import NO_MODEL
from benchsift.site.content.estimates import add_estimates
from benchsift.site.content.reports import reports_of
from benchsift.site.content.subjects import Content, Kind, Subject, subjects_in
from benchsift.warehouse.answers import published
from benchsift.warehouse.answers.figures import Figures
from benchsift.warehouse.answers.fitting import fitting_records
from benchsift.warehouse.answers.selection import Selection


def load_content(connection: DuckDBPyConnection, names: NameReader, selection: Selection, *, split: bool) -> Content:
    """With `split`, the content is also sorted by subject, for a page each."""
    answer = Figures(connection, selection, detailed=True)
    groups = answer.groups()
    trusted = answer.behind(groups)
    figures = [*trusted.values(), *published.unconfirmed_speeds(connection)]
    figures += published.figures_beside_answers(connection, selection)
    for figure in figures:
        figure["confirmed"] = figure["trusted"]
    for group in groups:
        first, *others = (trusted[each] for each in group["measurement_ids"])
        group |= {"devices": first["devices"], "cards": first["cards"]}
        group["depth"] = first["depth"] if all(other["depth"] == first["depth"] for other in others) else None
    left_out = published.left_out_by_setup(connection, selection)

    @cache
    def family_of(model: str | None) -> str | None:
        read = names.models.read(model) if model else None
        return read.value.family if read else None

    for row in (*figures, *groups, *left_out):
        row["family"] = family_of(row["model"])
    for figure in figures:
        figure["model"] = figure["model"] or NO_MODEL

    reports = reports_of(connection, figures, published.unplaced_speeds(connection, selection))
    cards = [card for report in reports for card in report.cards]
    grids = [grid for report in reports for grid in report.grids]
    sweeps = [sweep for report in reports for sweep in report.sweeps]
    whole = Subject(None, "", groups=groups, cards=cards, grids=grids, sweeps=sweeps, left_out=left_out)
    listed = {name for model in names.gazetteers.models for name in (model.name, model.family) if name}
    listed |= {device.name for device in names.gazetteers.devices}
    subjects = subjects_in(whole, listed) if split else {}
    for subject in subjects.values():
        if subject.kind is Kind.DEVICE and (entry := names.devices.entry(subject.name)):
            subject.aliases = list(entry.aliases)
    estimator = Estimator(names.gazetteers, fitting_records(connection))
    add_estimates(estimator, whole, list(subjects.values()) if split else [whole])
    card_of_figure = {figure["id"]: card for card in cards for figure in card.figures}
    return Content(whole, subjects, {report.id: report for report in reports}, card_of_figure)
