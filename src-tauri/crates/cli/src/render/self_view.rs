//! The self-view that a peer reads at boot, as it is now and as it was at past boots.

use wakeline_core::record::boots::BootList;
use wakeline_core::views::self_view::SelfView;

use crate::page::Page;

pub fn view(view: &SelfView, page: &mut Page) {
    page.paragraph(&view.text);
}

pub fn boots(list: &BootList, page: &mut Page) {
    if list.boots.is_empty() {
        page.note("It has never read its self-view.");
    }
    for boot in &list.boots {
        page.heading(format!(
            "#{}, {}, {} tokens",
            boot.seq,
            page.clock.tell(boot.at),
            boot.tokens
        ));
        page.paragraph(&boot.text);
    }
    page.more(list.more);
}
