// Package project turns a semantic tree into what a reader gets: an outline for a model ([Outline]), the same view as
// JSON ([NewIndex]), what an action changed ([Diff], [Revisit]), the main content as Markdown ([Markdown]), and records.
//
// Every function is pure, except that showing a node gives it a ref (see [semantic.Tree.Ref]).
package project
