package cli

import (
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// A progressLine shows a bar for the present stage of a long job, on a terminal only.
type progressLine struct {
	out   io.Writer // nil when nobody is watching
	stage string
	bar   *progressbar.ProgressBar
}

func newProgressLine(w io.Writer) *progressLine {
	if f, ok := w.(*os.File); ok && term.IsTerminal(int(f.Fd())) {
		return &progressLine{out: w}
	}
	return &progressLine{}
}

func (p *progressLine) update(stage string, done, total int64) {
	if p.out == nil {
		return
	}
	if stage != p.stage {
		p.clear()
		if total <= 0 {
			total = -1 // a spinner
		}
		p.stage, p.bar = stage, progressbar.NewOptions64(total,
			progressbar.OptionSetWriter(p.out), progressbar.OptionSetDescription(stage),
			progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionSetRenderBlankState(true),
			progressbar.OptionSetSpinnerChangeInterval(0))
	}
	_ = p.bar.Set64(done) // a bar that can't be drawn is no reason to stop
}

func (p *progressLine) clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
		p.stage, p.bar = "", nil
	}
}
