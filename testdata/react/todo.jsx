// A to-do list. With ?keys=index, React hands a row's nodes to whichever item takes its place.
import {useEffect, useState} from 'react';
import {createRoot} from 'react-dom/client';

const byIndex = location.search.includes('keys=index');
const filters = {'#/': ['All', () => true], '#/active': ['Active', item => !item.done], '#/done': ['Completed', item => item.done]};

function Item({item, change, remove}) {
  const [draft, setDraft] = useState(null);
  const save = () => {
    change({title: draft});
    setDraft(null);
  };
  if (draft !== null) {
    return <li><input aria-label="Edit item" autoFocus value={draft} onChange={e => setDraft(e.target.value)} onBlur={save}
      onKeyDown={e => e.key === 'Enter' && e.target.blur()}/></li>;
  }
  return (
    <li>
      <input type="checkbox" aria-label="Done" checked={item.done} onChange={e => change({done: e.target.checked})}/>
      <label style={{cursor: 'pointer'}} onDoubleClick={() => setDraft(item.title)}>{item.title}</label>
      <button aria-label="Delete" onClick={remove}>×</button>
    </li>
  );
}

function App() {
  const [items, setItems] = useState([]);
  const [title, setTitle] = useState('');
  const [route, setRoute] = useState('#/');
  useEffect(() => addEventListener('hashchange', () => setRoute(location.hash)), []);
  window.state = items.map(item => item.title + (item.done ? ' done' : ''));
  const add = event => {
    event.preventDefault();
    setItems([{id: crypto.randomUUID(), title, done: false}, ...items]);
    setTitle('');
  };
  return (
    <main>
      <style>{'li button { display: none } li:hover button { display: inline }'}</style>
      <h1>To do</h1>
      <form onSubmit={add}><input placeholder="What is next?" value={title} onChange={e => setTitle(e.target.value)}/></form>
      <ul>
        {items.filter(filters[route][1]).map((item, i) => <Item key={byIndex ? i : item.id} item={item}
          change={to => setItems(items.map(other => other === item ? {...item, ...to} : other))}
          remove={() => setItems(items.filter(other => other !== item))}/>)}
      </ul>
      {items.length > 0 && <footer>
        <span>{items.filter(item => !item.done).length} items left</span>
        <ul>{Object.entries(filters).map(([hash, [name]]) => <li key={hash}><a href={hash}>{name}</a></li>)}</ul>
        <button onClick={() => setItems(items.filter(item => !item.done))}>Clear completed</button>
      </footer>}
    </main>
  );
}

createRoot(document.getElementById('app')).render(<App/>);
