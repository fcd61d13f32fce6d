//! `persona run`: one fact cycle, from a verified wake to a committed checkpoint.

use std::cell::Cell;

use serde_json::json;
use wakeline_git::{Landing, Repository};
use wakeline_model::{Client, Limits};
use wakeline_packs::Measurements;

use super::checkpoint::{Checkpoint, HedgedFact};
use super::conclusion::{Ending, conclude};
use super::cycle::{Cycle, CycleView, RuntimeState, Standing};
use super::endpoints;
use super::events::{Answered, Asked, Asking, Binding, Inference, Outcome, Prepared, Waking};
use super::facts::Answer;
use super::inference::{self, Question};
use super::pinned::{Pinned, Source, expect_clean, expect_head, landing_in, repository_at};
use crate::kernel::mask_secrets;
use crate::kernel::prelude::*;
use crate::record::packs::{self, WakePack, WakeResult};
use crate::team::leases;

const QUESTION_BYTES: usize = 16 * 1024;

/// Ask a woken persona one question, commit the checked facts, and return it to dormancy
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RunPersona {
    /// What to ask of its allowlisted files
    pub question: String,
    /// How long the model may take [default: 2m]
    #[arg(long, value_name = "D")]
    pub timeout: Option<Span>,
}

#[derive(Serialize, JsonSchema)]
pub struct CycleReceipt {
    #[serde(flatten)]
    pub checkpoint: Checkpoint,
    #[serde(flatten)]
    pub cycle: CycleView,
    pub pack: WakePack,
    pub result: Option<WakeResult>,
}

impl Operation for RunPersona {
    const NAME: &str = "persona.run";
    const ACCESS: Access = Access::Peer;
    const EXAMPLE: &str = "persona run \"When does the ferry leave?\" --token \"$TOKEN\"";
    type Data = CycleReceipt;

    fn run(self, call: &Call) -> Result<CycleReceipt> {
        let mut run = Run::begin(call)?;
        let failure = match run.attempt(&self) {
            // Another run has this work tree, and the wake may be its wake.
            Err(busy) if busy.code == Code::LeaseHeld => return Err(busy),
            outcome => outcome.err(),
        };
        let Run { wake, landing, inference, .. } = run;
        let is_cancelled = failure.as_ref().is_some_and(|failure| failure.code == Code::Cancelled);
        let outcome = if is_cancelled { Outcome::Cancelled } else { Outcome::Failed };
        let ending = Ending {
            outcome,
            inference,
            cause: failure.as_ref().map(|failure| failure.message.clone()),
        };
        let standing = |state| json!(Standing::new(state, inference));
        let landed = conclude(call, landing.as_ref(), wake, ending).map_err(|error| {
            error
                .hint("Mend that, then run `wakeline persona recover DIR`.")
                .details(standing(RuntimeState::NeedsRecovery))
        })?;
        let Some(landed) = landed else {
            let failure = failure
                .unwrap_or_else(|| Code::Conflict.because("HEAD was moved off the checkpoint"));
            return Err(failure.details(standing(RuntimeState::Dormant)));
        };
        call.read(|reader| {
            let wake = leases::wake(reader, wake)?;
            Ok(CycleReceipt {
                checkpoint: landed.checkpoint,
                cycle: Cycle::of(reader, wake.id)?.view(reader)?,
                pack: packs::wake_pack(reader, wake.pack)?,
                result: packs::result_of(reader, &wake)?,
            })
        })
    }
}

/// A cycle under way, with what its conclusion needs whichever step it fails at.
struct Run<'a> {
    call: &'a Call<'a>,
    peer: &'a PeerId,
    wake: WakeId,
    landing: Option<Landing>,
    inference: Inference,
    /// Whether the checkpoint will hold a masked fact.
    has_masked_fact: Cell<bool>,
}

impl<'a> Run<'a> {
    fn begin(call: &'a Call<'a>) -> Result<Run<'a>> {
        let (peer, fence) = call.holder()?;
        call.write(|writer| {
            let wake = leases::hold(writer, peer, fence)?.wake;
            if !Cycle::of(writer, wake)?.has::<Waking>() {
                return Err(Code::Invalid
                    .because("this wake was not begun by `persona wake`, so no brain is bound"));
            }
            Ok(Run {
                call,
                peer,
                wake,
                landing: None,
                inference: Inference::NotStarted,
                has_masked_fact: Cell::new(false),
            })
        })
    }

    fn attempt(&mut self, request: &RunPersona) -> Result<()> {
        let (repository, binding) = self.take_work_tree()?;
        let typed = check_question(&request.question)?;
        // It goes to the model and into Git, as well as onto the trail.
        let question = mask_secrets(&typed);
        let pinned = Pinned::verify(repository, &binding.head)?;
        let sources = pinned.sources()?;
        let client = self.client(&pinned, &binding, request.timeout)?;

        self.append(Asking { wake: self.wake }, Asked { text: typed, is_only_copy: true })?;
        let asked = Question {
            model: &pinned.manifest.model_binding.model_id,
            sources: &sources,
            text: &question,
        };
        let (inference, json) = inference::ask(self.call, &client, &asked);
        self.inference = inference;
        let facts = self.judge(Answer::read(json?)?, &sources, &client)?;

        expect_head(&pinned.repository, &pinned.head)?;
        expect_clean(&pinned.repository)?;
        self.commit(Checkpoint::compose(self.call, &pinned, question, facts)?)
    }

    /// From here on, the death of this process frees the lease at once.
    fn take_work_tree(&mut self) -> Result<(Repository, Binding)> {
        let binding = self.call.read(|reader| {
            reader.verify_since(self.wake.seq())?;
            Cycle::of(reader, self.wake)?
                .binding(reader)?
                .ok_or_else(|| Code::Erased.because("the wake's binding was erased"))
        })?;
        let repository = repository_at(&binding.dir)?;
        self.landing = Some(landing_in(&repository)?);
        self.call.write(|writer| {
            let cycle = Cycle::of(writer, self.wake)?;
            self.inference = cycle.inference()?;
            if cycle.has::<Asking>() {
                return Err(Code::Conflict
                    .because("this wake has asked its one question")
                    .hint("Wake it again."));
            }
            leases::tie(writer, self.wake, self.call.app.host().process(std::process::id()))
        })?;
        Ok((repository, binding))
    }

    fn client(&self, pinned: &Pinned, woken: &Binding, timeout: Option<Span>) -> Result<Client> {
        let binding = &pinned.manifest.model_binding;
        if *binding != woken.model_binding {
            return Err(Code::Conflict.because(
                "the provider, model or endpoint is not the one that the wake was bound to",
            ));
        }
        let endpoint = binding.endpoint()?;
        self.call.read(|reader| endpoints::expect_approved(reader, &endpoint))?;
        let mut limits = Limits::default();
        if let Some(timeout) = timeout {
            limits.timeout = timeout.duration();
        }
        let key = endpoints::key_for(self.call, &endpoint)?;
        let roots = endpoints::roots_for(self.call, &endpoint)?;
        Ok(Client { endpoint, key, roots, limits })
    }

    /// A rejected answer is measured too: it is the wake's work.
    fn judge(
        &self,
        answer: Answer,
        sources: &[Source],
        client: &Client,
    ) -> Result<Vec<HedgedFact>> {
        let pieces = answer.pieces(sources);
        self.append(Answered { wake: self.wake, pieces: pieces.clone() }, Empty {})?;
        let mask = |text: &str| {
            let masked = match &client.key {
                Some(key) => mask_secrets(&key.mask_in(text)),
                None => mask_secrets(text),
            };
            if masked != text {
                self.has_masked_fact.set(true);
            }
            masked
        };
        let facts = answer.accept(sources, mask)?;
        let pack = self.call.read(|reader| packs::pack_of(reader, self.wake))?;
        let mut hedged = Vec::new();
        for (fact, piece) in facts.into_iter().zip(pieces) {
            let mut hedge = None;
            if let Some(pack) = &pack {
                let score = pack.score(&Measurements::of(&[piece]));
                hedge = pack.hedge(&score).map(str::to_owned);
            }
            hedged.push(HedgedFact { fact, hedge });
        }
        Ok(hedged)
    }

    fn commit(&self, checkpoint: Checkpoint) -> Result<()> {
        let landing = self.landing.as_ref().expect("it was taken first");
        let pending = checkpoint.pending();
        self.call.write(|writer| {
            if self.has_masked_fact.get() {
                writer.mark_masked();
            }
            let asking = Cycle::of(writer, self.wake)?.seq_of::<Asking>();
            let prepared = Prepared { wake: self.wake, asking };
            writer.append(Draft::new(self.peer, prepared, checkpoint.into()))
        })?;
        landing.stage(&pending)?;
        // No successor can wake between the check of the fence, which every write makes, and the commit.
        let _no_wakes = leases::hold_back_wakes(self.call)?;
        self.call.write(|_| Ok(()))?;
        landing.advance(&pending)?;
        Ok(())
    }

    fn append<K: Kind<Subject = PeerId>>(&self, refs: K, body: K::Body) -> Result<()> {
        self.call.write(|writer| writer.append(Draft::new(self.peer, refs, body)))?;
        Ok(())
    }
}

fn check_question(typed: &str) -> Result<String> {
    let question = text::prose("the question", typed)?;
    if question.len() > QUESTION_BYTES {
        return Err(Code::TooLarge
            .because(format!("the question is over the limit of {QUESTION_BYTES} bytes")));
    }
    Ok(question)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_question_may_fill_its_limit_and_no_more() {
        assert!(check_question(&"?".repeat(QUESTION_BYTES)).is_ok());
        let error = check_question(&"?".repeat(QUESTION_BYTES + 1)).unwrap_err();
        assert_eq!(error.code, Code::TooLarge);
    }
}
