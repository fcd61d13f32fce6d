use wakeline_core::sentinel::{Attestation, DivergenceClass, Divergences, Finding};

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
    page.line(match (attestation.compared.as_slice(), attestation.findings.as_slice()) {
        ([], _) => "Nothing was given to compare.",
        (_, []) => "What was attested agrees with the trail.",
        _ => "What was attested differs from the trail. Nothing was changed.",
    });
    findings(&attestation.findings, attestation.omitted, page);
}

pub fn divergences(divergences: &Divergences, page: &mut Page) {
    let last = divergences.last_attested.as_ref();
    page.line(last.map_or("Never attested.".into(), |last| {
        format!("Last attested {}, in event {}.", page.clock.tell(last.at), last.seq)
    }));
    findings(&divergences.findings, divergences.omitted, page);
}
