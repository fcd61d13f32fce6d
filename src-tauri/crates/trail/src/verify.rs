//! Checks that no event was edited, moved or removed, and that each missing body was erased.

use std::collections::HashSet;
use std::path::Path;

use rusqlite::OpenFlags;

use crate::chain::{Digest, Link, body_digest};
use crate::trail::PATIENCE;
use crate::{Db, ERASURE_KIND, Erasure, Error, Head, Result, Seq, Trail};

fn broken<T>(seq: Seq, fault: &'static str) -> Result<T> {
    Err(Error::ChainBroken { seq, fault })
}

/// Checks events one after another, from the first.
#[derive(Default)]
pub struct Verifier {
    seq: Seq,
    hash: Digest,
    witness: Option<Head>,
}

impl Verifier {
    /// Also requires that the chain passes through `witness`, a head that was kept elsewhere.
    pub fn against(witness: Option<Head>) -> Verifier {
        Verifier { witness, ..Verifier::default() }
    }

    /// `may_lack_body` is whether something accounts for a missing body.
    pub fn check(&mut self, link: &Link, may_lack_body: bool) -> Result<()> {
        let seq = self.seq + 1;
        if link.seq != seq {
            return broken(seq.min(link.seq), "is missing or out of place");
        }
        let hash = link.hash_after(&self.hash);
        if hash != link.hash {
            return broken(seq, "does not match its hash: it was edited or moved");
        }
        match (link.salt, link.body) {
            (Some(salt), Some(body)) if body_digest(salt, body.as_bytes()) == link.digest => {}
            (None, None) if may_lack_body => {}
            (_, None) => {
                return broken(seq, "lost its body, and no erasure event accounts for that");
            }
            (_, Some(_)) => return broken(seq, "has a body that does not match its digest"),
        }
        if let Some(witness) = &self.witness
            && witness.seq == seq
            && witness.hash != hex::encode(hash)
        {
            return broken(
                seq,
                "differs from the head that was kept: the trail was rewritten at or before it",
            );
        }
        self.seq = seq;
        self.hash = hash;
        Ok(())
    }

    /// Requires that the events checked so far end at `head`.
    pub fn finish(self, head: &Head) -> Result<()> {
        let witnessed = self.witness.unwrap_or_default().seq;
        if self.seq < head.seq.max(witnessed) {
            return broken(self.seq + 1, "is missing: the end of the trail was cut off");
        }
        if self.seq > head.seq {
            return broken(head.seq + 1, "lies past the recorded head");
        }
        if hex::encode(self.hash) != head.hash {
            return broken(self.seq, "does not match the recorded head");
        }
        Ok(())
    }
}

impl Db<'_> {
    /// Verifies the whole trail, showing each sound event to `visit`. Stops at the first bad one.
    pub fn verify<E: From<Error>>(
        &self,
        witness: Option<Head>,
        visit: impl FnMut(&Link) -> Result<(), E>,
    ) -> Result<(), E> {
        let verifier = self.walk(Verifier::against(witness), Seq::MAX, visit)?;
        Ok(verifier.finish(&self.head())?)
    }

    /// Like [`Db::verify`], in half the time: another connection to `file` takes the first half.
    /// `visit` sees only the second.
    pub fn verify_in_halves<E: From<Error>>(
        &self,
        file: &Path,
        witness: Option<Head>,
        visit: impl FnMut(&Link) -> Result<(), E>,
    ) -> Result<(), E> {
        if self.is_in_memory() {
            return self.verify(witness, visit);
        }
        let middle = self.last_seq() / 2;
        let Ok(Some(hash)) = self.value("SELECT hash FROM events WHERE seq = ?1", [middle]) else {
            return self.verify(witness, visit);
        };
        let from_start = Verifier::against(witness.clone().filter(|head| head.seq <= middle));
        std::thread::scope(|scope| {
            let first = scope.spawn(|| {
                let trail = Trail::connect(file, OpenFlags::empty(), PATIENCE)?;
                let verifier = trail.read()?.walk(from_start, middle, |_| Ok::<_, Error>(()))?;
                verifier.finish(&Head { seq: middle, hash: hex::encode(hash) })
            });
            let second = self.walk(Verifier { seq: middle, hash, witness }, Seq::MAX, visit);
            first.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
            Ok(second?.finish(&self.head())?)
        })
    }

    /// Verifies the events from `first` to the head, taking the hash before them on trust.
    pub fn verify_since(&self, first: Seq) -> Result<()> {
        let hash = self.value("SELECT hash FROM events WHERE seq = ?1", [first - 1])?;
        let verifier = Verifier { seq: first - 1, hash: hash.unwrap_or_default(), witness: None };
        self.walk(verifier, Seq::MAX, |_| Ok::<_, Error>(()))?.finish(&self.head())
    }

    /// Checks the events after the verifier's, up to and including `last`.
    fn walk<E: From<Error>>(
        &self,
        mut verifier: Verifier,
        last: Seq,
        mut visit: impl FnMut(&Link) -> Result<(), E>,
    ) -> Result<Verifier, E> {
        let erased = self.erased_seqs()?;
        // From the start nothing is skipped, so that a row with a seq below 1 is found too.
        let first = if verifier.seq == 0 { Seq::MIN } else { verifier.seq + 1 };
        let select = format!(
            "SELECT {} FROM events WHERE seq BETWEEN ?1 AND ?2 ORDER BY seq",
            Link::COLUMNS
        );
        let mut statement = self.prepare(&select)?;
        let mut rows = statement.query([first, last]).map_err(Error::from)?;
        while let Some(row) = rows.next().map_err(Error::from)? {
            let link = Link::from_row(row)
                .or_else(|_| broken(verifier.seq + 1, "has a field of the wrong type"))?;
            verifier.check(&link, link.body.is_none() && erased.contains(&link.seq))?;
            visit(&link)?;
        }
        Ok(verifier)
    }

    /// Every seq that an erasure event lists. A damaged erasure event lists none, and fails its own check.
    pub fn erased_seqs(&self) -> Result<HashSet<Seq>> {
        let refs: Vec<Vec<u8>> =
            self.values("SELECT CAST(refs AS BLOB) FROM events WHERE kind = ?1", [ERASURE_KIND])?;
        let mut erased = HashSet::new();
        for json in refs {
            if let Ok(erasure) = serde_json::from_slice::<Erasure>(&json) {
                erased.extend(erasure.seqs);
            }
        }
        Ok(erased)
    }
}
