//! Every command, in the sections and the order of `--help`.

use wakeline_core::Operation;
use wakeline_core::custody::backup::Backup;
use wakeline_core::custody::export::Export;
use wakeline_core::custody::proof::{Rebuild, Verify};
use wakeline_core::custody::{erasure, sample};
use wakeline_core::record::packs::PromotePack;
use wakeline_core::record::{boots, claims, deeds, eras, messages, names, packs};
use wakeline_core::runs::connections::Connect;
use wakeline_core::runs::{agents, connections, messaging, terminals, waking};
use wakeline_core::sources::persona::RunPersona;
use wakeline_core::sources::{claiming, credit, import, persona, session_logs, survey};
use wakeline_core::team::{access, repositories, settings};
use wakeline_core::views::link_suggestions::ListLinks;
use wakeline_core::views::overview::ShowOverview;
use wakeline_core::views::team::ShowTeam;
use wakeline_core::views::{
    attention, deed_list, drift, history, probe, profile, review, roster, search, self_view,
    sentinel, usage, wakes,
};
use wakeline_core::views::{changes, digest, feed};

use crate::command::{Command, custom, operation};
use crate::{
    attended, erasing, hook, mcp, proof, remote, render, restoring, serve, streams, tooling,
};

/// What each first word is about, where it is no command by itself.
pub const GROUPS: &[(&str, &str)] = &[
    ("import", "Read the past from Git, the agents' logs or another tool"),
    ("peer", "Add, list, show, link and erase peers"),
    ("claim", "Statements about the present, which go stale"),
    ("message", "Messages to a peer, from you or from another peer"),
    ("credit", "Commits that may be a peer's work"),
    ("era", "The models that a peer has run on"),
    ("name", "How peers come by their names"),
    ("persona", "Peers that wake from a Git repository and checkpoint into it"),
    ("pack", "Identity packs: the values that a run's work is checked against"),
    ("review", "What waits for a human or another peer to judge"),
    ("probe", "Whether a peer drifts toward the self that it is shown"),
    ("repository", "The repositories that the team works in"),
    ("worktree", "A repository's work trees, each with a peer of its own"),
    ("operator", "The people who run the team"),
    ("profile", "How the window fits you, and why"),
    ("erasure", "Erasures, and whether they are complete"),
    ("access", "Keys, by which others reach `wakeline serve`"),
    ("config", "Show and change config.toml"),
];

/// `--help` lists first words, so commands that share one belong to one section.
pub fn all() -> Vec<Command> {
    let sections = [
        ("Every day", everyday()),
        ("Set up a team", setup()),
        ("Work as a peer", work()),
        ("Follow a peer's history", history()),
        ("Review", review()),
        ("Personas and packs", personas()),
        ("Read and prove the record", trail()),
        ("Look after the home", home()),
        ("Share the home", sharing()),
        ("For agents, shells and scripts", programs()),
    ];
    let mut all = Vec::new();
    for (section, commands) in sections {
        for command in commands {
            all.push(Command { section, ..command });
        }
    }
    all
}

fn everyday() -> Vec<Command> {
    vec![
        operation::<ShowOverview>(render::overview::rows),
        operation::<roster::Roster>(render::peers::roster),
        operation::<attention::ListAttention>(render::attention::list),
        operation::<attention::Acknowledge>(render::attention::acknowledged),
        operation::<digest::ShowDigest>(render::digest::digest),
        operation::<feed::Feed>(render::history::feed),
        operation::<changes::ShowChanges>(render::changes::changes),
        operation::<ShowTeam>(render::team::team),
        operation::<messaging::SendMessage>(render::messages::sent),
        operation::<messages::ListMessages>(render::messages::list),
        operation::<messaging::HandOver>(render::messages::handed),
        operation::<terminals::GoToTerminal>(render::terminals::shown),
        operation::<terminals::OpenFolder>(render::terminals::folder),
        operation::<terminals::ShowResume>(render::terminals::resume),
        operation::<usage::ShowUsage>(render::usage::report),
        operation::<search::Search>(render::history::hits),
        operation::<self_view::ShowSelf>(render::self_view::view),
        operation::<claiming::AddClaim>(render::claims::one),
        operation::<claims::ListClaims>(render::claims::list),
        operation::<claiming::RefreshClaim>(render::claims::list),
        operation::<claims::CloseClaim>(render::claims::list),
    ]
}

fn setup() -> Vec<Command> {
    vec![
        operation::<import::ImportGit>(render::import::git),
        operation::<agents::ImportSessions>(render::usage::imported),
        operation::<session_logs::PreviewSessions>(render::usage::found),
        operation::<import::ImportJsonl>(render::import::jsonl),
        custom(Connect::NAME, Connect::EXAMPLE, remote::connect),
        operation::<connections::Doctor>(render::agents::diagnosis),
        operation::<roster::AddPeer>(render::peers::card),
        Command {
            name: "peer.list",
            example: "peer list --all",
            ..operation::<roster::Roster>(render::peers::roster)
        },
        operation::<roster::ShowPeer>(render::peers::card),
        operation::<terminals::ShowWhereabouts>(render::terminals::whereabouts),
        operation::<roster::SetHandle>(render::peers::card),
        operation::<ListLinks>(render::links::list),
        operation::<roster::Link>(render::peers::card),
        operation::<roster::Unlink>(render::peers::card),
        erasing::command(|request: &mut erasure::ErasePeer| &mut request.consent),
        operation::<connections::ListWorktrees>(render::agents::worktrees),
        operation::<connections::ConnectWorktree>(render::agents::connected),
        operation::<agents::AdoptPeer>(render::agents::adopted),
        operation::<repositories::ListRepositories>(render::home::repositories),
        operation::<repositories::WatchRepository>(render::home::repositories),
        operation::<sample::MakeSample>(render::import::sample),
    ]
}

fn work() -> Vec<Command> {
    vec![
        operation::<waking::WakePeer>(render::leases::granted),
        operation::<wakes::ListWakes>(render::leases::list),
        operation::<wakes::ShowWake>(render::leases::report),
        operation::<waking::EndWake>(render::leases::ended),
        operation::<deeds::Record>(render::deeds::written),
        operation::<deeds::Retire>(render::deeds::written),
        operation::<sentinel::Attest>(render::sentinel::attestation),
        operation::<waking::Renew>(render::leases::renewed),
        operation::<waking::Sleep>(render::leases::ended),
    ]
}

fn history() -> Vec<Command> {
    vec![
        operation::<deed_list::ListDeeds>(render::deeds::list),
        operation::<deeds::ListRituals>(render::deeds::rituals),
        operation::<drift::Drift>(render::drift::drift),
        operation::<eras::ListEras>(render::eras::list),
        operation::<eras::AddEra>(render::eras::list),
        operation::<names::NameHistory>(render::names::history),
        operation::<names::ListRounds>(render::names::rounds),
        operation::<names::Sketch>(render::names::round),
        operation::<names::Assent>(render::names::round),
        operation::<names::Decline>(render::names::round),
        operation::<names::Veto>(render::names::round),
        operation::<names::Withdraw>(render::names::round),
        operation::<names::RecordName>(render::names::history),
        operation::<boots::ListBoots>(render::self_view::boots),
    ]
}

fn review() -> Vec<Command> {
    vec![
        operation::<review::ListReview>(render::review::list),
        operation::<review::Resolve>(render::review::resolved),
        operation::<credit::ListCredit>(render::credit::list),
        operation::<credit::AcceptCredit>(render::credit::decided),
        operation::<credit::DeclineCredit>(render::credit::decided),
        operation::<survey::Survey>(render::claims::list),
        operation::<sentinel::ShowDivergences>(render::sentinel::divergences),
        operation::<probe::ShowProbe>(render::probe::status),
        operation::<probe::RunProbe>(render::probe::status),
        operation::<probe::SetBaseline>(render::probe::status),
    ]
}

fn personas() -> Vec<Command> {
    vec![
        operation::<persona::InitPersona>(render::persona::created),
        operation::<persona::WakePersona>(render::persona::woken),
        custom(RunPersona::NAME, RunPersona::EXAMPLE, attended::run_persona),
        operation::<persona::RecoverPersona>(render::persona::recovered),
        operation::<persona::ShowPersona>(render::persona::shown),
        operation::<persona::ApproveEndpoint>(render::persona::approval),
        operation::<packs::ListPacks>(render::packs::list),
        operation::<packs::CheckPack>(render::packs::pack),
        operation::<packs::RatifyPack>(render::packs::pack),
        custom(PromotePack::NAME, PromotePack::EXAMPLE, attended::promote_pack),
        operation::<packs::ScoreWork>(render::packs::trial),
        operation::<packs::ComparePacks>(render::packs::comparison),
    ]
}

fn trail() -> Vec<Command> {
    vec![
        operation::<history::Log>(render::history::log),
        operation::<history::ShowEvent>(render::history::event),
        erasing::command(|request: &mut erasure::EraseEvents| &mut request.consent),
        custom(Verify::NAME, Verify::EXAMPLE, proof::verify)
            .sent_as::<Verify>(render::history::verified),
        streams::writing(|request: &mut Export| &mut request.file, render::export::exported),
    ]
}

fn home() -> Vec<Command> {
    vec![
        operation::<history::Status>(render::home::status),
        operation::<settings::ShowConfig>(render::home::config),
        operation::<settings::SetConfig>(render::home::config),
        operation::<profile::ShowProfile>(render::profile::view),
        operation::<profile::SetProfile>(render::profile::view),
        operation::<profile::ClearProfile>(render::profile::view),
        operation::<profile::ResetProfile>(render::profile::view),
        streams::writing(
            |request: &mut profile::ExportProfile| &mut request.file,
            render::profile::exported,
        ),
        operation::<profile::OpenProfile>(render::profile::replayed),
        operation::<profile::ReplayProfile>(render::profile::replayed),
        operation::<profile::ShowCatalogue>(render::profile::catalogue),
        operation::<profile::CheckConformance>(render::profile::conformance),
        operation::<settings::ListOperators>(render::erasure::operators),
        erasing::command(|request: &mut erasure::EraseOperator| &mut request.consent),
        streams::writing(|request: &mut Backup| &mut request.file, render::backup::saved),
        restoring::command(),
        operation::<erasure::ListErasures>(render::erasure::list),
        erasing::resume(),
        operation::<Rebuild>(render::history::rebuilt),
    ]
}

fn sharing() -> Vec<Command> {
    vec![
        custom("serve", "serve --listen 127.0.0.1:7433", serve::run),
        operation::<access::AddKey>(render::access::added),
        operation::<access::ListKeys>(render::access::list),
        operation::<access::GivePeer>(render::access::one),
        operation::<access::RevokeKey>(render::access::one),
    ]
}

fn programs() -> Vec<Command> {
    vec![
        custom("mcp", "mcp --peer heron", mcp::serve),
        custom("hook", "hook claude-code < payload.json", hook::answer),
        custom("follow-up", "follow-up", hook::follow_up),
        custom("courier", "courier FOLDER", remote::carry),
        custom("witness", "witness FILE 4242 1790000000", crate::witness::attend),
        custom(
            "completions",
            "completions bash > ~/.local/share/bash-completion/completions/wakeline",
            tooling::completions,
        ),
        custom("schemas", "schemas ./schemas", tooling::schemas),
    ]
}
