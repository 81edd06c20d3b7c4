<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="Ground" tilewidth="16" tileheight="16" tilecount="96" columns="12">
 <image source="ground.png" width="192" height="128"/>
 <tile id="0" type="wall"><properties><property name="blocks" type="bool" value="true"/></properties></tile>
 <tile id="1" type="wall"><properties><property name="blocks" type="bool" value="true"/></properties></tile>
 <tile id="2" type="wall"><properties><property name="blocks" type="bool" value="true"/></properties></tile>
 <tile id="3" type="wall"><properties><property name="blocks" type="bool" value="true"/></properties></tile>
 <tile id="4" type="wall"><properties><property name="blocks" type="bool" value="true"/></properties></tile>
 <tile id="5" type="wall"><properties><property name="blocks" type="bool" value="true"/></properties></tile>
 <tile id="6" type="wall"><properties><property name="blocks" type="bool" value="true"/></properties></tile>
 <tile id="7" type="wall"><properties><property name="blocks" type="bool" value="true"/></properties></tile>
 <tile id="8" type="wall"><properties><property name="blocks" type="bool" value="true"/></properties></tile>
 <tile id="9" type="wall"><properties><property name="blocks" type="bool" value="true"/></properties></tile>
 <tile id="10" type="wall"><properties><property name="blocks" type="bool" value="true"/></properties></tile>
 <tile id="11" type="wall"><properties><property name="blocks" type="bool" value="true"/></properties></tile>
 <tile id="12" type="wall"><properties><property name="blocks" type="bool" value="true"/></properties></tile>
 <tile id="13" type="wall"><properties><property name="blocks" type="bool" value="true"/></properties></tile>
 <tile id="14" type="wall"><properties><property name="blocks" type="bool" value="true"/></properties></tile>
 <tile id="38" type="wall"><properties><property name="blocks" type="bool" value="true"/></properties></tile>
 <tile id="39" type="wall"><properties><property name="blocks" type="bool" value="true"/></properties></tile>
 <tile id="40" type="pit"></tile>
 <tile id="41" type="pit"></tile>
 <tile id="48" type="pit"><animation><frame tileid="48" duration="600"/><frame tileid="49" duration="600"/></animation></tile>
 <tile id="50" type="pit"><animation><frame tileid="50" duration="600"/><frame tileid="51" duration="600"/></animation></tile>
 <tile id="52" type="pit"><animation><frame tileid="52" duration="600"/><frame tileid="53" duration="600"/></animation></tile>
 <tile id="54" type="pit"><animation><frame tileid="54" duration="600"/><frame tileid="55" duration="600"/></animation></tile>
 <tile id="56" type="pit"><animation><frame tileid="56" duration="600"/><frame tileid="57" duration="600"/></animation></tile>
 <tile id="58" type="pit"><animation><frame tileid="58" duration="600"/><frame tileid="59" duration="600"/></animation></tile>
 <tile id="60" type="pit"><animation><frame tileid="60" duration="600"/><frame tileid="61" duration="600"/></animation></tile>
 <tile id="62" type="pit"><animation><frame tileid="62" duration="600"/><frame tileid="63" duration="600"/></animation></tile>
 <tile id="64" type="pit"><animation><frame tileid="64" duration="600"/><frame tileid="65" duration="600"/></animation></tile>
 <tile id="66" type="pit"><animation><frame tileid="66" duration="600"/><frame tileid="67" duration="600"/></animation></tile>
 <tile id="68" type="pit"><animation><frame tileid="68" duration="600"/><frame tileid="69" duration="600"/></animation></tile>
 <tile id="70" type="pit"><animation><frame tileid="70" duration="600"/><frame tileid="71" duration="600"/></animation></tile>
 <tile id="72" type="pit"><animation><frame tileid="72" duration="600"/><frame tileid="73" duration="600"/></animation></tile>
 <tile id="74" type="pit"><animation><frame tileid="74" duration="600"/><frame tileid="75" duration="600"/></animation></tile>
 <tile id="76" type="pit"><animation><frame tileid="76" duration="600"/><frame tileid="77" duration="600"/></animation></tile>
 <tile id="78" type="pit"><animation><frame tileid="78" duration="600"/><frame tileid="79" duration="600"/></animation></tile>
 <tile id="80" type="pit"><animation><frame tileid="80" duration="600"/><frame tileid="81" duration="600"/></animation></tile>
 <tile id="82" type="pit"><animation><frame tileid="82" duration="600"/><frame tileid="83" duration="600"/></animation></tile>
 <tile id="84" type="wall"><properties><property name="blocks" type="bool" value="true"/></properties></tile>
</tileset>
