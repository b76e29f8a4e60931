// Form controls from popular libraries. Each writes what it holds to window.state.
import {DndContext} from '@dnd-kit/core';
import {SortableContext, arrayMove, useSortable} from '@dnd-kit/sortable';
import * as Checkbox from '@radix-ui/react-checkbox';
import * as Dialog from '@radix-ui/react-dialog';
import * as Select from '@radix-ui/react-select';
import Quill from 'quill';
import {useEffect, useRef, useState} from 'react';
import {createRoot} from 'react-dom/client';
import {useDropzone} from 'react-dropzone';
import {IMaskInput} from 'react-imask';
import SearchSelect from 'react-select';
import Sortable from 'sortablejs';

const state = window.state = {};
const fruits = ['Apple', 'Apricot', 'Cherry', 'Fig', 'Pear'];
const options = fruits.map(label => ({label, value: label}));

function Picker() {
  return (
    <Select.Root onValueChange={value => state.picked = value}>
      <Select.Trigger aria-label="Picked fruit"><Select.Value placeholder="None"/></Select.Trigger>
      <Select.Portal>
        <Select.Content style={{background: 'white'}}>
          <Select.Viewport>{fruits.map(fruit => <Select.Item key={fruit} value={fruit}><Select.ItemText>{fruit}</Select.ItemText></Select.Item>)}</Select.Viewport>
        </Select.Content>
      </Select.Portal>
    </Select.Root>
  );
}

function Card({id}) {
  const {attributes, listeners, setNodeRef, transform, transition} = useSortable({id});
  return <div ref={setNodeRef} {...attributes} {...listeners} style={{padding: 8, transition, translate: transform && `${transform.x}px ${transform.y}px`}}>{id}</div>;
}

function Cards() {
  const [ids, setIds] = useState(['Ace', 'King', 'Queen']);
  state.cards = ids.join();
  return (
    <DndContext onDragEnd={({active, over}) => over && setIds(arrayMove(ids, ids.indexOf(active.id), ids.indexOf(over.id)))}>
      <SortableContext items={ids}>{ids.map(id => <Card key={id} id={id}/>)}</SortableContext>
    </DndContext>
  );
}

function Steps() {
  const list = useRef();
  useEffect(() => void Sortable.create(list.current, {animation: 150, onEnd: () => state.steps = [...list.current.children].map(li => li.textContent).join()}), []);
  return <ul ref={list}>{['Wash', 'Peel', 'Slice'].map(step => <li key={step} style={{padding: 8}}>{step}</li>)}</ul>;
}

function Editor() {
  const box = useRef();
  useEffect(() => {
    const quill = new Quill(box.current);
    quill.root.ariaLabel = 'Story';
    quill.on('text-change', () => state.story = quill.getText());
  }, []);
  return <div ref={box} style={{whiteSpace: 'pre-wrap'}}><p>First draft</p><p>Second line</p></div>;
}

function Zone() {
  const {getRootProps, getInputProps} = useDropzone({onDrop: files => state.file = files[0].name});
  return <div {...getRootProps()}><input {...getInputProps()}/>Drop a file</div>;
}

createRoot(document.getElementById('app')).render(
  <main>
    <SearchSelect aria-label="Searched fruit" options={options} onChange={option => state.searched = option.value}/>
    <SearchSelect aria-label="Several fruits" isMulti options={options} onChange={all => state.several = all.map(option => option.value).join()}/>
    <Picker/>
    <Checkbox.Root aria-label="Ripe" style={{width: 20, height: 20}} onCheckedChange={on => state.ripe = on}><Checkbox.Indicator>✓</Checkbox.Indicator></Checkbox.Root>
    <IMaskInput aria-label="Phone" mask="(000) 000-0000" lazy={false} defaultValue="1112223333" onAccept={value => state.phone = value}/>
    <Editor/><Zone/><Cards/><Steps/>
    <Dialog.Root>
      <Dialog.Trigger>Finish</Dialog.Trigger>
      <Dialog.Portal>
        <Dialog.Overlay style={{position: 'fixed', inset: 0, background: '#0008'}}/>
        <Dialog.Content style={{position: 'fixed', top: 200, left: 400, background: 'white'}}>
          <Dialog.Title>All done?</Dialog.Title>
          <Dialog.Close onClick={() => state.finished = true}>Yes</Dialog.Close>
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  </main>,
);
