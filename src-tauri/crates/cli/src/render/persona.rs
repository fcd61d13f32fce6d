//! Personas: their repository and model, their wakes, and the facts that they checkpointed.

use wakeline_core::sources::persona::{
    Binding, Checkpoint, CycleReceipt, EndpointApproval, PersonaCreated, PersonaRecovered,
    PersonaShown, PersonaWoken, Recovery,
};

use super::packs;
use crate::page::{Page, WARNING, joined, or_blank, styled};

fn binding(binding: &Binding, page: &mut Page) {
    let Binding { dir, head, responsible_human, author, model_binding: model } = binding;
    page.fields([
        ("repository", dir.display().into()),
        ("head", head.into()),
        ("author", format!("{} <{}>", author.name, author.email).into()),
        ("responsible", responsible_human.into()),
        (
            "model",
            format!("{} at {} ({})", model.model_id, model.endpoint, model.provider_id).into(),
        ),
    ]);
}

/// The quote leads, because only the quote was checked.
fn facts(checkpoint: &Checkpoint, page: &mut Page) {
    for shown in &checkpoint.facts {
        page.line(format!("“{}” ({})", shown.fact.quote, shown.fact.path));
        let statement = &shown.fact.statement;
        match &shown.hedge {
            Some(hedge) => page.note(format!("  Model-written. {hedge} {statement}")),
            None => page.note(format!("  Model-written. {statement}")),
        }
    }
    if checkpoint.facts.is_empty() {
        page.note("The model found no facts in the allowlisted files.");
    }
}

pub fn created(created: &PersonaCreated, page: &mut Page) {
    page.line(format!("{} has a persona, which is dormant.", created.peer.name));
    binding(&created.binding, page);
    page.note("Write what it knows in brain.md and commit, then run `wakeline persona wake`.");
}

pub fn woken(woken: &PersonaWoken, page: &mut Page) {
    page.line(format!(
        "{} is {}: no model has been asked.",
        woken.peer.name, woken.cycle.standing.runtime_state
    ));
    binding(&woken.binding, page);
    page.note("To ask it one question, with `wakeline persona run`:");
    page.line(format!("export WAKELINE_TOKEN={}", woken.token));
}

pub fn cycle(receipt: &CycleReceipt, page: &mut Page) {
    facts(&receipt.checkpoint, page);
    page.heading(format!("Checkpointed, and {} again", receipt.cycle.standing.runtime_state));
    page.line(format!("{} in {}", receipt.checkpoint.path, receipt.checkpoint.commit));
    packs::result(&receipt.pack, receipt.result.as_ref(), page);
}

pub fn recovered(recovered: &PersonaRecovered, page: &mut Page) {
    page.line(match recovered.recovery {
        Recovery::Finished => {
            format!("Finished the checkpoint {}.", recovered.commit.as_deref().unwrap_or_default())
        }
        Recovery::RolledBack => {
            "Rolled back. The cycle committed nothing, and the lease is free.".into()
        }
        Recovery::NothingToDo => "No cycle was cut short here.".into(),
    });
    for path in &recovered.kept_edits {
        page.line(styled(format!("Your edit of {path} was kept."), WARNING));
    }
}

pub fn shown(shown: &PersonaShown, page: &mut Page) {
    let Some(persona) = &shown.persona else {
        page.note("This peer has no persona. `wakeline persona init` gives it one.");
        return;
    };
    page.heading(persona.runtime_state);
    binding(&persona.binding, page);
    if let Some(wake) = &persona.last_wake {
        page.heading(format!("Last wake, {}", wake.wake));
        page.line(joined(wake.steps.iter().map(|step| &step.step), " → "));
        page.fields([
            ("inference", wake.standing.inference.into()),
            ("cause", or_blank(wake.cause.as_ref())),
        ]);
    }
    for committed in &persona.checkpoints {
        page.heading(&committed.checkpoint.question);
        page.note(format!("{}, in {}", page.clock.tell(committed.at), committed.checkpoint.commit));
        facts(&committed.checkpoint, page);
    }
    page.more(persona.checkpoints_omitted > 0);
}

pub fn approval(approval: &EndpointApproval, page: &mut Page) {
    let verb = if approval.approved { "may" } else { "may not" };
    page.line(format!("Personas {verb} send their allowlisted files to {}.", approval.endpoint));
}
