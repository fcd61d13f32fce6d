//! Uncertain matches, which wait for the operator.

use super::acts::Read;
use super::credited::CreditedCommit;
use super::runs::Maker;
use super::{
    CreditDecided, CreditSuggested, Doubt, RULES, Suggested, accounts_for, entries, landing,
};
use crate::contract::{ReviewItem, ReviewKind, Who};
use crate::kernel::prelude::*;
use crate::record::deeds;
use crate::team::{peers, repositories};

/// A commit that may be a peer's work.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Suggestion {
    /// The event that suggested it, which is also its id.
    pub seq: Seq,
    pub at: Time,
    pub peer: Who,
    pub repository: Option<String>,
    pub commit: String,
    pub doubt: Doubt,
    /// Why it is not certain, in plain words.
    pub reason: &'static str,
    /// The peer's deeds that it resembles.
    pub deeds: Vec<CitedDeed>,
    /// The deed that the commit counts as until this is accepted, once it has been imported.
    pub counted_as: Option<CitedDeed>,
}

#[derive(Serialize, JsonSchema)]
pub struct CitedDeed {
    pub seq: Seq,
    pub peer: Who,
    pub text: String,
}

#[derive(Serialize, JsonSchema)]
pub struct SuggestionList {
    /// Newest first.
    pub suggestions: Vec<Suggestion>,
    pub total: usize,
}

/// Suggests one commit, at most once to each peer.
pub(super) struct Suggester<'a> {
    pub writer: &'a Writer<'a>,
    pub repository: &'a RepositoryId,
    pub commit: &'a Read,
    /// The base branch that holds the commit, if one does.
    pub base: Option<&'a String>,
}

impl Suggester<'_> {
    pub fn resembling(&self, credited_commits: &[CreditedCommit]) -> Result<()> {
        let resembling = self.commit.candidate().resembles(credited_commits);
        for (peer, deeds) in entries::by_peer(&resembling) {
            self.suggest(&Maker { peer: peer.clone(), wake: None }, Doubt::Resembles, deeds)?;
        }
        Ok(())
    }

    pub fn to_each(&self, makers: &[Maker], doubt: Doubt) -> Result<()> {
        for maker in makers {
            self.suggest(maker, doubt, Vec::new())?;
        }
        Ok(())
    }

    fn suggest(&self, maker: &Maker, doubt: Doubt, deeds: Vec<Seq>) -> Result<()> {
        let commit = deeds::commit_key(self.writer, self.commit.id());
        let suggested = "SELECT 1 FROM view.credit_suggestions WHERE commit_key = ?1 AND peer = ?2";
        if self.writer.exists(suggested, (&commit, &maker.peer))? {
            return Ok(());
        }
        let repository = self.repository.clone();
        let refs =
            CreditSuggested { commit, repository, doubt, deeds, wake: maker.wake, rules: RULES };
        let body = Suggested { carrier: self.commit.carrier(), base: self.base.cloned() };
        self.writer.append(Draft::new(&maker.peer, refs, body).by(Id::wakeline()))?;
        Ok(())
    }
}

/// Whether the operator has given a commit to a peer.
pub(super) fn was_accepted(reader: &Reader, commit: &str) -> Result<bool> {
    let decided =
        "SELECT decided FROM view.credit_suggestions WHERE commit_key = ?1 AND decided NOT NULL";
    for seq in reader.values(decided, [deeds::commit_key(reader, commit)])? {
        if reader.entry::<CreditDecided>(seq)?.refs.accepted {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The deeds of a suggestion that still wait to land.
pub(super) fn unlanded(reader: &Reader, suggested: &CreditSuggested) -> Result<Vec<Seq>> {
    let mut deeds = Vec::new();
    for deed in &suggested.deeds {
        if reader.exists("SELECT 1 FROM view.works WHERE deed = ?1", [deed])?
            && landing(reader, *deed)?.is_none()
        {
            deeds.push(*deed);
        }
    }
    Ok(deeds)
}

/// Undecided suggestions, without those that Git or another decision has settled since.
fn open(reader: &Reader) -> Result<Vec<Entry<CreditSuggested>>> {
    let mut open = Vec::new();
    for seq in reader.values(
        "SELECT seq FROM view.credit_suggestions WHERE decided IS NULL ORDER BY seq DESC",
        [],
    )? {
        let entry = reader.entry::<CreditSuggested>(seq)?;
        let Some(body) = &entry.body else { continue };
        let settled = match entry.refs.doubt {
            Doubt::Resembles => unlanded(reader, &entry.refs)?.is_empty(),
            Doubt::SharedTree | Doubt::AmendsAnother => accounts_for(reader, &body.carrier.commit)?,
        };
        if !settled {
            open.push(entry);
        }
    }
    Ok(open)
}

pub(super) fn one_open(reader: &Reader, seq: Seq) -> Result<Entry<CreditSuggested>> {
    open(reader)?.into_iter().find(|entry| entry.seq == seq).ok_or_else(|| {
        Code::NotFound
            .because(format!("event {seq} is no open suggestion"))
            .hint("See `wakeline credit list`.")
    })
}

pub(super) fn describe(reader: &Reader, entry: &Entry<CreditSuggested>) -> Result<Suggestion> {
    let cite = |seq: Seq| {
        let event = reader.event(seq)?;
        let text = text::headline(&deeds::text_of(&event)?);
        Ok(CitedDeed { seq, text, peer: peers::who(reader, &event.subject())? })
    };
    let mut counted_as = None;
    if let Some(&deed) = deeds::of_commit(reader, &entry.refs.commit)?.first() {
        counted_as = Some(cite(deed)?);
    }
    Ok(Suggestion {
        seq: entry.seq,
        at: entry.at,
        peer: peers::who(reader, &entry.subject)?,
        repository: repositories::name(reader, &entry.refs.repository)?,
        commit: entry.text(|suggested| &suggested.carrier.commit),
        doubt: entry.refs.doubt,
        reason: match entry.refs.doubt {
            Doubt::Resembles => {
                "It resembles this peer's unmerged work, but is not the same change"
            }
            Doubt::SharedTree => "It was made while several peers were at work in one work tree",
            Doubt::AmendsAnother => {
                "It was made in this peer's wake, by amending a commit that was not the peer's"
            }
        },
        deeds: unlanded(reader, &entry.refs)?.into_iter().map(cite).collect::<Result<_>>()?,
        counted_as,
    })
}

pub(super) fn for_review(reader: &Reader) -> Result<Vec<ReviewItem>> {
    let item = |entry: &Entry<CreditSuggested>| {
        let Suggestion { seq, at, peer, commit, reason, deeds, counted_as, .. } =
            describe(reader, entry)?;
        let subject =
            counted_as.as_ref().map(|deed| format!(": {}", deed.text)).unwrap_or_default();
        let evidence = deeds.iter().chain(&counted_as).map(|deed| deed.seq).collect();
        Ok(ReviewItem {
            id: seq.to_string(),
            kind: ReviewKind::Credit,
            peer,
            other: counted_as.map(|deed| deed.peer),
            at,
            text: format!("Commit {commit:.7}{subject}"),
            detail: reason.into(),
            evidence,
        })
    };
    open(reader)?.iter().filter(|entry| entry.at <= reader.moment).map(item).collect()
}

/// List commits that may be a peer's work
#[derive(Args, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ListCredit {
    /// How many to list [default: 50]
    #[arg(long, value_name = "N")]
    pub limit: Option<u32>,
}

impl Operation for ListCredit {
    const NAME: &str = "credit.list";
    const ACCESS: Access = Access::Read;
    const EXAMPLE: &str = "credit list";
    type Data = SuggestionList;

    fn refresh(&self, _: &Call) -> Result<Option<Refresh>> {
        Ok(Some(Refresh::team(None)))
    }

    fn run(self, call: &Call) -> Result<SuggestionList> {
        let limit = page_size(self.limit, 50)?;
        call.read(|reader| {
            let open = open(reader)?;
            let suggestions = open
                .iter()
                .take(limit)
                .map(|entry| describe(reader, entry))
                .collect::<Result<_>>()?;
            Ok(SuggestionList { suggestions, total: open.len() })
        })
    }
}
