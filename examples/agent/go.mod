module github.com/dpcli/dpcli/examples/agent

go 1.26.0

require github.com/dpcli/dpcli v0.0.0

replace github.com/dpcli/dpcli => ../..
