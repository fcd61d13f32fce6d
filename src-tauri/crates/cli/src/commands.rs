//! Every command, in the sections and the order of `--help`.

use wakeline_core::backup::Backup;
use wakeline_core::export::Export;
use wakeline_core::history::Verify;
use wakeline_core::packs::PromotePack;
use wakeline_core::persona::RunPersona;
use wakeline_core::{self as core, Operation};

use crate::command::{Command, custom, operation};
use crate::{attended, erasing, hook, mcp, proof, render, streams, tooling};

/// What each first word is about, where it is no command by itself.
pub const GROUPS: &[(&str, &str)] = &[
    ("import", "Read deeds from Git or from another tool"),
    ("peer", "Add, list, show, link and erase peers"),
    ("claim", "Statements about the present, which go stale"),
    ("credit", "Commits that may be a peer's work"),
    ("era", "The engines that a peer has run on"),
    ("name", "How peers come by their names"),
    ("persona", "Peers that wake from a Git repository and checkpoint into it"),
    ("pack", "Identity packs: the values that a wake's work is checked against"),
    ("review", "What waits for a human or another peer to judge"),
    ("probe", "Whether a peer drifts toward the self that it is shown"),
    ("repository", "The repositories that the team works in"),
    ("worktree", "A repository's work trees, each with a peer of its own"),
    ("operator", "The people who run the team"),
    ("profile", "How the window fits you, and why"),
    ("erasure", "Erasures, and whether they are complete"),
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
        operation::<core::peers::Roster>(render::peers::roster),
        operation::<core::attention::ListAttention>(render::attention::list),
        operation::<core::attention::Acknowledge>(render::attention::acknowledged),
        operation::<core::search::Search>(render::history::hits),
        operation::<core::self_view::ShowSelf>(render::self_view::view),
        operation::<core::claims::AddClaim>(render::claims::one),
        operation::<core::claims::ListClaims>(render::claims::list),
        operation::<core::claims::RefreshClaim>(render::claims::list),
        operation::<core::claims::CloseClaim>(render::claims::list),
    ]
}

fn setup() -> Vec<Command> {
    vec![
        operation::<core::import::ImportGit>(render::import::git),
        operation::<core::import::ImportJsonl>(render::import::jsonl),
        operation::<core::connections::Connect>(render::agents::connected),
        operation::<core::connections::Doctor>(render::agents::diagnosis),
        operation::<core::peers::AddPeer>(render::peers::card),
        custom("peer.list", "peer list --all", |request: core::peers::Roster, context| {
            context.show(&context.run(request)?, render::peers::roster)
        }),
        operation::<core::peers::ShowPeer>(render::peers::card),
        operation::<core::peers::SetHandle>(render::peers::card),
        operation::<core::peers::Link>(render::peers::card),
        operation::<core::peers::Unlink>(render::peers::card),
        erasing::command(|request: &mut core::erasure::ErasePeer| &mut request.consent),
        operation::<core::connections::ListWorktrees>(render::agents::worktrees),
        operation::<core::connections::ConnectWorktree>(render::agents::connected),
        operation::<core::agents::AdoptPeer>(render::agents::adopted),
        operation::<core::repositories::ListRepositories>(render::home::repositories),
        operation::<core::repositories::WatchRepository>(render::home::repositories),
        operation::<core::sample::MakeSample>(render::import::sample),
    ]
}

fn work() -> Vec<Command> {
    vec![
        operation::<core::leases::WakePeer>(render::leases::granted),
        operation::<core::leases::ListWakes>(render::leases::list),
        operation::<core::packs::ShowWake>(render::packs::wake),
        operation::<core::leases::EndWake>(render::leases::ended),
        operation::<core::deeds::Record>(render::deeds::written),
        operation::<core::deeds::Retire>(render::deeds::written),
        operation::<core::sentinel::Attest>(render::sentinel::attestation),
        operation::<core::leases::Renew>(render::leases::renewed),
        operation::<core::leases::Sleep>(render::leases::ended),
    ]
}

fn history() -> Vec<Command> {
    vec![
        operation::<core::deeds::ListDeeds>(render::deeds::list),
        operation::<core::drift::Drift>(render::drift::drift),
        operation::<core::eras::ListEras>(render::eras::list),
        operation::<core::eras::AddEra>(render::eras::list),
        operation::<core::names::NameHistory>(render::names::history),
        operation::<core::names::ListRounds>(render::names::rounds),
        operation::<core::names::Sketch>(render::names::round),
        operation::<core::names::Assent>(render::names::round),
        operation::<core::names::Decline>(render::names::round),
        operation::<core::names::Veto>(render::names::round),
        operation::<core::self_view::ListBoots>(render::self_view::boots),
    ]
}

fn review() -> Vec<Command> {
    vec![
        operation::<core::review::ListReview>(render::review::list),
        operation::<core::review::Resolve>(render::review::resolved),
        operation::<core::credit::ListCredit>(render::credit::list),
        operation::<core::credit::AcceptCredit>(render::credit::decided),
        operation::<core::credit::DeclineCredit>(render::credit::decided),
        operation::<core::survey::Survey>(render::claims::list),
        operation::<core::sentinel::ShowDivergences>(render::sentinel::divergences),
        operation::<core::probe::ShowProbe>(render::probe::status),
        operation::<core::probe::RunProbe>(render::probe::status),
        operation::<core::probe::SetBaseline>(render::probe::status),
    ]
}

fn personas() -> Vec<Command> {
    vec![
        operation::<core::persona::InitPersona>(render::persona::created),
        operation::<core::persona::WakePersona>(render::persona::woken),
        custom(RunPersona::NAME, RunPersona::EXAMPLE, attended::run_persona),
        operation::<core::persona::RecoverPersona>(render::persona::recovered),
        operation::<core::persona::ShowPersona>(render::persona::shown),
        operation::<core::persona::ApproveEndpoint>(render::persona::approval),
        operation::<core::packs::ListPacks>(render::packs::list),
        operation::<core::packs::CheckPack>(render::packs::pack),
        operation::<core::packs::RatifyPack>(render::packs::pack),
        custom(PromotePack::NAME, PromotePack::EXAMPLE, attended::promote_pack),
        operation::<core::packs::ScoreWork>(render::packs::trial),
        operation::<core::packs::ComparePacks>(render::packs::comparison),
    ]
}

fn trail() -> Vec<Command> {
    vec![
        operation::<core::history::Log>(render::history::log),
        operation::<core::history::ShowEvent>(render::history::event),
        erasing::command(|request: &mut core::erasure::EraseEvents| &mut request.consent),
        custom(Verify::NAME, Verify::EXAMPLE, proof::verify),
        streams::writing(|request: &mut Export| &mut request.file, render::export::exported),
    ]
}

fn home() -> Vec<Command> {
    vec![
        operation::<core::history::Status>(render::home::status),
        operation::<core::settings::ShowConfig>(render::home::config),
        operation::<core::settings::SetConfig>(render::home::config),
        operation::<core::profile::ShowProfile>(render::profile::view),
        operation::<core::profile::SetProfile>(render::profile::view),
        operation::<core::profile::ClearProfile>(render::profile::view),
        operation::<core::profile::ResetProfile>(render::profile::view),
        streams::writing(
            |request: &mut core::profile::ExportProfile| &mut request.file,
            render::profile::exported,
        ),
        operation::<core::profile::OpenProfile>(render::profile::replayed),
        operation::<core::profile::ReplayProfile>(render::profile::replayed),
        operation::<core::profile::ShowCatalogue>(render::profile::catalogue),
        operation::<core::profile::CheckConformance>(render::profile::conformance),
        operation::<core::settings::ListOperators>(render::erasure::operators),
        erasing::command(|request: &mut core::erasure::EraseOperator| &mut request.consent),
        streams::writing(|request: &mut Backup| &mut request.file, render::backup::saved),
        erasing::restore(),
        operation::<core::erasure::ListErasures>(render::erasure::list),
        erasing::resume(),
        operation::<core::history::Rebuild>(render::history::rebuilt),
    ]
}

fn programs() -> Vec<Command> {
    vec![
        custom("mcp", "mcp --peer heron", mcp::serve),
        custom("hook", "hook claude-code < payload.json", hook::answer),
        custom("follow-up", "follow-up JSON", hook::follow_up),
        custom(
            "completions",
            "completions bash > ~/.local/share/bash-completion/completions/wakeline",
            tooling::completions,
        ),
        custom("schemas", "schemas ./schemas", tooling::schemas),
    ]
}
