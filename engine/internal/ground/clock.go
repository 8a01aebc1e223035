package ground

import (
	"fmt"

	"github.com/kbd/kbd/engine/internal/cause"
	"github.com/kbd/kbd/engine/internal/model"
)

// A plan can wait for an hour of the day. To the planner, the clock is a number of seconds that only such a wait moves on.

var clockVariable = variable{kind: clock}

// hour splits a draft into today and tomorrow, in each of which hour() only rises.
func (tg *termGrounder) hour(d draft, e *model.Expr, then func(draft, term) []draft) (out []draft) {
	g := tg.g
	day, from := g.rules.Model.Day, g.vars.present(clockVariable)
	g.gaps.note(d, "foreseeing the hour", "")
	for range 2 {
		lo, hi := from, day.Midnight(from)-1
		t := term{variable: clockVariable, f: func(x model.Value) model.Value { return day.Read(e.Op, min(max(x, lo), hi)) }}
		if e.Op == model.OpDay {
			t = term{constant: t.at(lo)}
		}
		out = g.mem.drafts.join(out, g.drafts.each(g.drafts.need(d, clockVariable, lo, hi), func(d draft) []draft { return then(d, t) }))
		from = hi + 1
	}
	return out
}

// awaitHour makes the action that waits until a moment.
func (wg *waitGrounder) awaitHour(moment model.Value) {
	g := wg.g
	tick := g.rules.Model.Seconds(1)
	ticks := model.Ticks((moment - g.vars.present(clockVariable) + tick - 1) / tick)
	if ticks <= 0 || g.request.MaxWait < 0 {
		return
	}
	for _, d := range g.drafts.need(draft{moment: &waitMoment{}}, clockVariable, 0, moment) {
		wg.emitWait(g.drafts.set(d, clockVariable, moment), model.ClockService, 0, ticks, 0, &step{target: party{token: g.self, in: g.placeOf(g.actor)}})
	}
}

// describeClock puts a range of the clock in words. Only its start can be waited for.
func (sc *scope) describeClock(lo, hi model.Value) string {
	day := sc.rules.Model.Day
	if lo <= sc.measure(clockVariable) && hi < model.Limit {
		return "the hour to be before " + model.FormatHour(day.Read(model.OpHour, hi+1))
	}
	return model.FormatHour(day.Read(model.OpHour, lo))
}

// tooEarly is for an hour that lies farther ahead than an agent waits.
func (ex *explainer) tooEarly(moment model.Value) finding {
	hour := ex.g.describeClock(moment, model.Limit)
	return finding{Cause: cause.Cause{Kind: cause.NotYet, Text: fmt.Sprintf("%s is too far off to wait for", hour)}, missing: "the hour " + hour}
}
