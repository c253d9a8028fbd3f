declare module 'blessed';
declare module 'blessed-contrib/lib/widget/charts/*';
