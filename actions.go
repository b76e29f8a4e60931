package dpcli

func actionCommands() []Command { return nil }
