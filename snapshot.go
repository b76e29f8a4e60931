package dpcli

import (
	"cmp"
	"context"
	"errors"

	"github.com/dpcli/dpcli/internal/browser"
	"github.com/dpcli/dpcli/internal/store"
	"github.com/dpcli/dpcli/project"
	"github.com/dpcli/dpcli/semantic"
)

func lookCommands() []Command {
	return []Command{
		define("open", "Open a page in the active tab.", anyTab, (*call).open),
		define("snapshot", "Show the page, or one part of it, with a ref for each control and region.", reads, (*call).snapshot),
		define("find", "Search the whole page by text, role or locator.", reads, (*call).find),
		define("expand", "List the nodes inside a container.", reads, (*call).expand),
		define("read", "Give the main content as Markdown.", reads, (*call).read),
		define("resolve-locator", "Look for a ref again and give locators for it.", reads, (*call).resolveLocator),
		define("eval", "Run JavaScript in the page.", acts, (*call).eval),
		define("console", "List the tab's recent console messages.", reads|unguarded, (*call).console),
		define("network", "List the tab's recent requests.", reads|unguarded, (*call).network),
	}
}

// Mode says what a snapshot adds to its index.
type Mode string

// The modes of a snapshot.
const (
	ModeSummary Mode = "agent_summary"
	ModeFull    Mode = "full"
	ModeExtract Mode = "extract"
)

// SnapshotRequest says what to show. The zero value is the whole page within the default budget.
type SnapshotRequest struct {
	Ref    Ref  `json:"ref,omitzero" help:"Show only this part."`
	Mode   Mode `json:"mode,omitzero" choices:"agent_summary,full,extract" help:"full folds nothing and lists every node; extract adds the page's lists."`
	Depth  *int `json:"depth,omitzero" help:"DOM levels to go down; negative is all."`
	Budget *int `json:"budget,omitzero" help:"Tokens to spend (text 3000, JSON 8000); 0 is no limit."`
	Offset int  `json:"offset,omitzero" help:"Where to go on from, as a fold says."`
}

func (r *SnapshotRequest) check(*caller) error {
	return errors.Join(notNegative("offset", r.Offset), notNegative("budget", or(r.Budget, 0)))
}

func or(given *int, usual int) int {
	if given == nil {
		return usual
	}
	return *given
}

// SnapshotResult is a page or a part of it. Its Text is the outline.
type SnapshotResult struct {
	SchemaVersion string       `json:"schema_version"`
	Mode          Mode         `json:"mode"`
	Page          Page         `json:"page"`
	PageIdentity  PageIdentity `json:"page_identity"`
	// Scope is "page" or "subtree".
	Scope   string         `json:"scope"`
	RootRef *Ref           `json:"root_ref"`
	Depth   *int           `json:"depth"`
	Index   *project.Index `json:"index"`
	// ArtifactFile holds every node. It is empty for an unnamed session.
	ArtifactFile string `json:"artifact_file"`
	// Count and Nodes are set in ModeFull.
	Count *int   `json:"count,omitzero"`
	Nodes []Node `json:"nodes,omitzero"`
	// Groups are set in ModeExtract, best first.
	Groups []Group `json:"groups,omitzero"`
	Reply
}

// Snapshot shows the page. It waits for a tab that is loading.
func (s *Session) Snapshot(ctx context.Context, req SnapshotRequest) (*SnapshotResult, error) {
	return invoke[SnapshotResult](ctx, s, "snapshot", &req)
}

// subtreeDepth is how far down the JSON of a part goes by default. The text form has no such limit: its folds name
// this command as the way to all that they hide.
const subtreeDepth = 6

func (c *call) snapshot(req *SnapshotRequest) (*SnapshotResult, error) {
	v, root, err := c.lookAt(req.Ref, anyKind)
	if err != nil {
		return nil, err
	}
	c.noteCapture(v)
	res := &SnapshotResult{SchemaVersion: "0.6", Mode: cmp.Or(req.Mode, ModeSummary), Page: c.page(), PageIdentity: c.identify(v), Scope: "page", Depth: req.Depth}
	if root == nil {
		c.state().shown = v
	} else {
		res.Scope, res.RootRef, res.Depth = "subtree", &req.Ref, new(or(req.Depth, subtreeDepth))
	}
	if res.Mode == ModeExtract {
		res.Groups = v.describeGroups(root)
	}
	if c.wantsText() {
		res.add(res.Page.line())
		res.add(outline(v, root, req, res.Groups))
	}
	if c.wantsData() {
		res.Index = project.NewIndex(v.Tree, v.groups(), project.View{Root: root, Depth: or(res.Depth, -1), Budget: or(req.Budget, jsonBudget), Offset: req.Offset})
	}
	c.keepSnapshot(v, cmp.Or(root, v.Root()), res)
	return res, nil
}

func outline(v *view, root *semantic.Node, req *SnapshotRequest, groups []Group) string {
	budget := textBudget
	switch req.Mode {
	case ModeExtract:
		return groupLines(groups)
	case ModeFull:
		budget = 0
	}
	return project.Outline(v.Tree, v.groups(), project.View{Root: root, Depth: or(req.Depth, -1), Budget: or(req.Budget, budget), Offset: req.Offset})
}

// identify numbers a look at the page.
func (c *call) identify(v *view) PageIdentity {
	id := PageIdentity{RuntimeID: c.run.id, PageID: v.PageID, SnapshotID: browser.NewID("snap_")}
	c.keeper.update(func(r *store.Record) {
		r.State.Page.SnapshotSeq++
		r.State.Page.SnapshotID, id.SnapshotSeq = id.SnapshotID, r.State.Page.SnapshotSeq
	})
	return id
}

// artifact is a snapshot file.
type artifact struct {
	Version int `json:"format_version"`
	SnapshotResult
}

// keepSnapshot lists the nodes for ModeFull and for the snapshot file. A text reply does not wait for the file, and
// spends no ref numbers on it.
func (c *call) keepSnapshot(v *view, root *semantic.Node, res *SnapshotResult) {
	full := res.Mode == ModeFull && c.wantsData()
	if !full && !c.keeper.named() {
		return
	}
	nodes := listed(v.Tree, root, or(res.Depth, -1))
	refs := make([]Ref, len(nodes))
	for i, n := range nodes {
		if refs[i] = n.Ref; c.wantsData() {
			refs[i] = v.Ref(n)
		}
	}
	file := artifact{store.Version, *res}
	file.Count = new(len(nodes))
	if full {
		res.Count, res.Nodes = file.Count, describeNodes(v.Tree, nodes, refs)
		file.Nodes = res.Nodes
	}
	if !c.keeper.named() {
		return
	}
	e, path := c.engine, c.keeper.dir.SnapshotFile(res.PageIdentity.SnapshotID)
	write := func() error {
		if file.Nodes == nil {
			file.Nodes = describeNodes(v.Tree, nodes, refs)
		}
		return e.writeArtifact(&file)
	}
	if !c.wantsData() {
		c.keeper.oweSnapshot(func() { _ = write() }) // no reply has named the file
		return
	}
	c.keeper.oweSnapshot(nil)
	if err := write(); err != nil {
		c.warn("the snapshot file was not written: " + err.Error())
	} else {
		res.ArtifactFile = relative(c.WorkDir, path)
	}
}

func (e *engine) writeArtifact(file *artifact) error {
	data, err := marshal(file)
	if err != nil {
		return err
	}
	id := file.PageIdentity.SnapshotID
	if err := e.keeper.dir.SaveSnapshot(id, e.secrets.JSON(data)); err != nil {
		return err
	}
	e.keeper.update(func(r *store.Record) {
		r.State.LastSnapshotFile, r.State.LastSnapshotMode = e.keeper.dir.SnapshotFile(id), string(file.Mode)
	})
	return nil
}

// ExpandRequest names a container.
type ExpandRequest struct {
	Ref    Ref  `json:"ref" cmd:"required" help:"Container ref, such as r5."`
	Depth  *int `json:"depth,omitzero" help:"DOM levels to go down (JSON 2, text all); negative is all."`
	Offset int  `json:"offset,omitzero" help:"Where to go on from."`
}

func (r *ExpandRequest) check(*caller) error {
	return errors.Join(needRef(r.Ref), notNegative("offset", r.Offset))
}

// ExpandResult lists a container and what is in it. Its Text is their outline.
type ExpandResult struct {
	Page         Page         `json:"page"`
	PageIdentity PageIdentity `json:"page_identity"`
	TargetRef    Ref          `json:"target_ref"`
	Mode         Mode         `json:"mode"`
	Count        int          `json:"count"`
	Nodes        []Node       `json:"nodes"`
	// Deeper counts the nodes below the depth.
	Deeper int `json:"deeper,omitzero"`
	Reply
}

// Expand lists the nodes inside a container. A control's ref is ErrInvalidRefType.
func (s *Session) Expand(ctx context.Context, req ExpandRequest) (*ExpandResult, error) {
	return invoke[ExpandResult](ctx, s, "expand", &req)
}

func (c *call) expand(req *ExpandRequest) (*ExpandResult, error) {
	v, root, err := c.lookAt(req.Ref, containerKind)
	if err != nil {
		return nil, err
	}
	res := &ExpandResult{Page: c.page(), PageIdentity: c.identify(v), TargetRef: req.Ref, Mode: ModeFull}
	if c.wantsText() {
		res.add(outline(v, root, &SnapshotRequest{Depth: req.Depth, Offset: req.Offset}, nil))
	}
	if c.wantsData() {
		nodes := listed(v.Tree, root, or(req.Depth, 2))
		res.Deeper = len(listed(v.Tree, root, -1)) - len(nodes)
		nodes = nodes[min(req.Offset, len(nodes)):]
		res.Count, res.Nodes = len(nodes), describeNodes(v.Tree, nodes, refsFor(v.Tree, nodes))
	}
	return res, nil
}
