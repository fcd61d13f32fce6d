//! What the client sends, mended line by line. The protocol library leaves a line that it cannot
//! parse unanswered, and its client would wait for ever.

use rmcp::transport::async_rw::DEFAULT_MAX_LINE_LENGTH;
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWriteExt, BufReader, DuplexStream};
use wakeline_harness::mend_text;

const BUFFER_BYTES: usize = 64 << 10;

/// It ends when `input` does.
pub fn mended(input: impl AsyncRead + Send + Unpin + 'static) -> DuplexStream {
    let (reading_end, writing_end) = tokio::io::duplex(BUFFER_BYTES);
    tokio::spawn(async move {
        if let Err(cause) = pass_on(input, writing_end).await {
            tracing::debug!("the client's messages have ended: {cause}");
        }
    });
    reading_end
}

async fn pass_on(input: impl AsyncRead + Unpin, mut output: DuplexStream) -> std::io::Result<()> {
    let mut input = BufReader::new(input);
    loop {
        // A longer line goes on in pieces, and the library refuses it.
        let mut bounded = (&mut input).take(DEFAULT_MAX_LINE_LENGTH as u64);
        let mut line = Vec::new();
        if bounded.read_until(b'\n', &mut line).await? == 0 {
            return Ok(());
        }
        output.write_all(&mend_text(&line)).await?;
    }
}
