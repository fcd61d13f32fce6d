//! Tokens and their cost, and the logs that they come from.

use wakeline_core::kernel::text::{clip, counted};
use wakeline_core::record::intent::TEXT_NOTICE;
use wakeline_core::sources::session_logs::{LogsFound, SessionsImported};
use wakeline_core::views::usage::{Usage, UsageBy, UsageFigures, UsageRow};

use crate::page::{Cell, Clock, Page, WARNING, joined, or_dash, row, styled};

const FIGURES: [&str; 6] = ["runs", "input", "cache read", "cache write", "output", "cost"];
const TASK_BYTES: usize = 60;

pub fn report(usage: &Usage, page: &mut Page) {
    if usage.total.runs == 0 {
        page.note("No usage was found. `wakeline import sessions` reads the agents' logs.");
        return;
    }
    let mut rows = Vec::new();
    for row in &usage.rows {
        let mut cells = cells(label(row, usage.by, page.clock), &row.figures);
        if usage.by == UsageBy::Run {
            cells.push(or_dash(row.task.as_ref().map(|task| clip(&task.text, TASK_BYTES))));
        }
        rows.push(cells);
    }
    rows.push(cells("Total".to_owned(), &usage.total));
    let by = usage.by.to_string();
    let mut titles = headers(&by);
    if usage.by == UsageBy::Run {
        titles.push("task");
    }
    page.table(&titles, rows, "");
    page.more(usage.more);

    if !usage.landed.is_empty() {
        page.heading("Landed branches");
        let rows = usage.landed.iter().map(|landed| {
            cells(in_repository(&landed.branch, landed.repository.as_deref()), &landed.figures)
        });
        page.table(&headers("branch"), rows, "");
        if usage.more_landed {
            page.note("Earlier landings are left out.");
        }
    }

    let prices = &usage.prices;
    page.note(format!(
        "Cost is an estimate, at list prices of {} ({}).",
        prices.date, prices.source
    ));
    if !usage.unpriced_models.is_empty() {
        let models = joined(&usage.unpriced_models, ", ");
        page.line(styled(format!("No price for {models}. Add one to config.toml."), WARNING));
    }
    if usage.partial {
        let lines = counted(usage.skipped_lines, "line");
        page.line(styled(format!("Partial: {lines} of the logs could not be read."), WARNING));
    }
}

fn headers(first: &str) -> Vec<&str> {
    let mut headers = vec![first];
    headers.extend(FIGURES);
    headers
}

fn label(row: &UsageRow, by: UsageBy, clock: Clock) -> String {
    let key = row.key.as_deref().unwrap_or("(unknown)");
    match (&row.peer, &row.harness) {
        (Some(peer), Some(harness)) => {
            format!("{}, {harness}, {}", peer.name, clock.tell_or(row.last_at, ""))
        }
        (Some(peer), None) => peer.name.clone(),
        _ if by == UsageBy::Branch => in_repository(key, row.repository.as_deref()),
        _ => key.to_owned(),
    }
}

fn in_repository(branch: &str, repository: Option<&str>) -> String {
    match repository {
        Some(repository) => format!("{branch} in {repository}"),
        None => branch.to_owned(),
    }
}

fn cells(label: String, figures: &UsageFigures) -> Vec<Cell> {
    let cost = match figures.cost {
        None => "unpriced".to_owned(),
        Some(cost) if figures.unpriced_tokens > 0 => format!("{} + unpriced", dollars(cost)),
        Some(cost) => dollars(cost),
    };
    row![
        label,
        format!("{:>4}", figures.runs),
        format!("{:>6}", brief(figures.input)),
        format!("{:>10}", brief(figures.cache_read)),
        format!("{:>11}", brief(figures.cache_write)),
        format!("{:>6}", brief(figures.output)),
        cost,
    ]
}

fn dollars(cost: f64) -> String {
    if cost > 0.0 && cost < 0.005 { "<$0.01".to_owned() } else { format!("${cost:.2}") }
}

/// `950`, `12.3k` or `4.0M`.
fn brief(count: i64) -> String {
    match count {
        ..1000 => count.to_string(),
        1000..999_950 => format!("{:.1}k", count as f64 / 1e3),
        999_950..999_950_000 => format!("{:.1}M", count as f64 / 1e6),
        _ => format!("{:.1}B", count as f64 / 1e9),
    }
}

const NO_LOGS: &str = "No logs of Claude Code, Codex, Gemini CLI or OpenCode were found.";

pub fn found(found: &LogsFound, page: &mut Page) {
    let rows = found
        .agents
        .iter()
        .map(|agent| row![agent.title, agent.logs, format!("{:.1} MB", agent.bytes as f64 / 1e6)]);
    page.table(&["agent", "logs", "size"], rows, NO_LOGS);
}

pub fn imported(imported: &SessionsImported, page: &mut Page) {
    if imported.logs == 0 {
        page.line(NO_LOGS);
    } else if imported.sessions == 0 {
        page.line(format!("Nothing new in {}.", counted(imported.logs, "log")));
    } else {
        let sessions = counted(imported.sessions, "session");
        page.line(format!(
            "Read {sessions}. `wakeline usage --by run` lists them, with their cost."
        ));
    }
    if imported.commits > 0 {
        page.line(format!("Found {} that they made.", counted(imported.commits, "commit")));
    }
    if imported.keeps_text {
        page.note(TEXT_NOTICE);
    }
    if imported.skipped_lines > 0 {
        let lines = counted(imported.skipped_lines, "unreadable line");
        page.note(format!("Skipped {lines}, so totals are partial."));
    }
    if imported.erased > 0 {
        page.note(format!("Left out {} of erased peers.", counted(imported.erased, "session")));
    }
    for fault in &imported.faults {
        page.line(styled(format!("Not read: {fault}"), WARNING));
    }
    if imported.unreadable > imported.faults.len() {
        page.note(format!("And {} more.", imported.unreadable - imported.faults.len()));
    }
}
