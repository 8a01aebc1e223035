// Package api holds the wire types of kbd's HTTP API, and a Go client for it.
package api

import "github.com/kbd/kbd/api/wire"

// Package wire describes these, which the library inside a game uses too.
//
//nolint:revive // Each has its comment there.
type (
	Code             = wire.Code
	Problem          = wire.Problem
	Fault            = wire.Fault
	World            = wire.World
	Clock            = wire.Clock
	ForkRequest      = wire.ForkRequest
	Worlds           = wire.Worlds
	StepRequest      = wire.StepRequest
	Stepped          = wire.Stepped
	PlanRequest      = wire.PlanRequest
	MigrationRequest = wire.MigrationRequest
	Migrated         = wire.Migrated
	Instances        = wire.Instances
	Actions          = wire.Actions
	Questions        = wire.Questions
	Answers          = wire.Answers
	Processes        = wire.Processes
)

// The codes of a [Problem], and the clocks of a [World].
const (
	CodeMalformed        = wire.CodeMalformed
	CodeInvalid          = wire.CodeInvalid
	CodeNotFound         = wire.CodeNotFound
	CodeMethodNotAllowed = wire.CodeMethodNotAllowed
	CodeConflict         = wire.CodeConflict
	CodeExpired          = wire.CodeExpired
	CodeUnauthorized     = wire.CodeUnauthorized
	CodeForbidden        = wire.CodeForbidden
	CodeTooLarge         = wire.CodeTooLarge
	CodeTimeout          = wire.CodeTimeout
	CodeTooMany          = wire.CodeTooMany
	CodeStale            = wire.CodeStale
	CodeUnavailable      = wire.CodeUnavailable
	CodeInternal         = wire.CodeInternal
	ClockGame            = wire.ClockGame
	ClockServer          = wire.ClockServer
)
