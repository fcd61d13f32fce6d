//! Every command, in the order of `--help`.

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

pub fn all() -> Vec<Command> {
    vec![
        operation::<core::import::ImportGit>(render::import::git),
        operation::<core::import::ImportJsonl>(render::import::jsonl),
        operation::<core::sample::MakeSample>(render::import::sample),
        // Coding agents.
        operation::<core::connections::Connect>(render::agents::connected),
        operation::<core::connections::Doctor>(render::agents::diagnosis),
        operation::<core::connections::ListWorktrees>(render::agents::worktrees),
        operation::<core::connections::ConnectWorktree>(render::agents::connected),
        operation::<core::agents::AdoptPeer>(render::agents::adopted),
        custom("mcp", "mcp --peer heron", mcp::serve),
        custom("hook", "hook claude-code < payload.json", hook::answer),
        custom("follow-up", "follow-up JSON", hook::follow_up),
        // The team.
        operation::<core::peers::Roster>(render::peers::roster),
        operation::<core::attention::ListAttention>(render::attention::list),
        operation::<core::attention::Acknowledge>(render::attention::acknowledged),
        operation::<core::search::Search>(render::history::hits),
        operation::<core::peers::AddPeer>(render::peers::card),
        custom("peer.list", "peer list --all", |request: core::peers::Roster, context| {
            context.show(&context.run(request)?, render::peers::roster)
        }),
        operation::<core::peers::ShowPeer>(render::peers::card),
        operation::<core::peers::SetHandle>(render::peers::card),
        operation::<core::peers::Link>(render::peers::card),
        operation::<core::peers::Unlink>(render::peers::card),
        // A peer's record.
        operation::<core::self_view::ShowSelf>(render::self_view::view),
        operation::<core::self_view::ListBoots>(render::self_view::boots),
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
        // Review.
        operation::<core::review::ListReview>(render::review::list),
        operation::<core::review::Resolve>(render::review::resolved),
        operation::<core::sentinel::Attest>(render::sentinel::attestation),
        operation::<core::sentinel::ShowDivergences>(render::sentinel::divergences),
        operation::<core::probe::ShowProbe>(render::probe::status),
        operation::<core::probe::RunProbe>(render::probe::status),
        operation::<core::probe::SetBaseline>(render::probe::status),
        // A wake.
        operation::<core::leases::WakePeer>(render::leases::granted),
        operation::<core::leases::ListWakes>(render::leases::list),
        operation::<core::packs::ShowWake>(render::packs::wake),
        operation::<core::leases::EndWake>(render::leases::ended),
        operation::<core::leases::Renew>(render::leases::renewed),
        operation::<core::leases::Sleep>(render::leases::ended),
        operation::<core::deeds::Record>(render::deeds::written),
        operation::<core::deeds::Retire>(render::deeds::written),
        operation::<core::claims::AddClaim>(render::claims::one),
        operation::<core::claims::ListClaims>(render::claims::list),
        operation::<core::claims::RefreshClaim>(render::claims::list),
        operation::<core::claims::CloseClaim>(render::claims::list),
        // Personas and packs.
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
        operation::<core::survey::Survey>(render::claims::list),
        operation::<core::credit::ListCredit>(render::credit::list),
        operation::<core::credit::AcceptCredit>(render::credit::decided),
        operation::<core::credit::DeclineCredit>(render::credit::decided),
        // The trail.
        operation::<core::history::Log>(render::history::log),
        operation::<core::history::ShowEvent>(render::history::event),
        custom(Verify::NAME, Verify::EXAMPLE, proof::verify),
        streams::writing(|request: &mut Export| &mut request.file, render::export::exported),
        operation::<core::history::Rebuild>(render::history::rebuilt),
        // The operator's window.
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
        // Erasure and backup.
        erasing::command(|request: &mut core::erasure::ErasePeer| &mut request.consent),
        erasing::command(|request: &mut core::erasure::EraseEvents| &mut request.consent),
        operation::<core::settings::ListOperators>(render::erasure::operators),
        erasing::command(|request: &mut core::erasure::EraseOperator| &mut request.consent),
        operation::<core::erasure::ListErasures>(render::erasure::list),
        erasing::resume(),
        streams::writing(|request: &mut Backup| &mut request.file, render::backup::saved),
        erasing::restore(),
        // The home and the program.
        operation::<core::history::Status>(render::home::status),
        operation::<core::repositories::ListRepositories>(render::home::repositories),
        operation::<core::repositories::WatchRepository>(render::home::repositories),
        operation::<core::settings::ShowConfig>(render::home::config),
        operation::<core::settings::SetConfig>(render::home::config),
        custom(
            "completions",
            "completions bash > ~/.local/share/bash-completion/completions/wakeline",
            tooling::completions,
        ),
        custom("schemas", "schemas ./schemas", tooling::schemas),
    ]
}
