//! Where what a peer believes about itself differs from the trail.

use wakeline_core::views::sentinel::{Attestation, DivergenceClass, Divergences, Finding};

use super::review::cited;
use crate::page::Page;

fn findings(findings: &[Finding], omitted: usize, page: &mut Page) {
    for (class, heading) in [
        (DivergenceClass::Loss, "LOSS: on the trail, and not attested"),
        (DivergenceClass::Unclassified, "UNCLASSIFIED: for a reviewer to look at"),
        (DivergenceClass::Growth, "GROWTH: shown on the timeline"),
    ] {
        let of_class: Vec<_> = findings.iter().filter(|finding| finding.class == class).collect();
        if !of_class.is_empty() {
            page.heading(heading);
        }
        for Finding { aspect, text, detail, evidence, .. } in of_class {
            page.line(format!("{aspect} “{text}” {}", cited(evidence)).trim_end());
            if class != DivergenceClass::Loss {
                page.note(format!("  {detail}"));
            }
        }
    }
    if omitted > 0 {
        page.note(format!("And {omitted} more."));
    }
}

pub fn attestation(attestation: &Attestation, page: &mut Page) {
    if attestation.compared.is_empty() {
        page.line("Nothing was given to compare.");
    } else if attestation.findings.is_empty() {
        page.line("What was attested agrees with the trail.");
    } else {
        page.line("What was attested differs from the trail. Nothing was changed.");
    }
    findings(&attestation.findings, attestation.omitted, page);
}

pub fn divergences(divergences: &Divergences, page: &mut Page) {
    match &divergences.last_attested {
        Some(last) => {
            let when = page.clock.tell(last.at);
            page.line(format!("Last attested {when}, in event {}.", last.seq));
        }
        None => page.line("Never attested."),
    }
    findings(&divergences.findings, divergences.omitted, page);
}
