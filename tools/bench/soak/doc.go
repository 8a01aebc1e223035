// Package soak kills, freezes and stops real kbd processes under load, and checks
// that every acknowledged step was applied exactly once. It has only tests.
package soak
