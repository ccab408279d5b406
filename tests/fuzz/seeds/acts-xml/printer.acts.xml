<?xml version="1.0" encoding="UTF-8"?>
<System name="model">
  <Parameters>
    <Parameter id="0" name="copies" type="0">
      <values>
        <value>1</value>
        <value>2</value>
        <value>10</value>
      </values>
      <basechoices/>
      <invalidValues>
        <invalidValue>0</invalidValue>
      </invalidValues>
    </Parameter>
    <Parameter id="1" name="pages" type="0">
      <values>
        <value>1</value>
        <value>30</value>
      </values>
      <basechoices/>
      <invalidValues>
      </invalidValues>
    </Parameter>
    <Parameter id="2" name="duplex" type="2">
      <values>
        <value>true</value>
        <value>false</value>
      </values>
      <basechoices/>
      <invalidValues>
      </invalidValues>
    </Parameter>
    <Parameter id="3" name="paper" type="1">
      <values>
        <value>plain</value>
        <value>glossy</value>
      </values>
      <basechoices/>
      <invalidValues>
      </invalidValues>
    </Parameter>
  </Parameters>
  <OutputParameters/>
  <Relations>
    <Relation Strength="3" Default="false">
      <Parameter name="copies">
        <value>1</value>
        <value>2</value>
        <value>10</value>
      </Parameter>
      <Parameter name="duplex">
        <value>true</value>
        <value>false</value>
      </Parameter>
      <Parameter name="paper">
        <value>plain</value>
        <value>glossy</value>
      </Parameter>
    </Relation>
  </Relations>
  <Constraints>
    <Constraint text="paper = &quot;plain&quot; || duplex = false">
      <Parameters>
        <Parameter name="paper"/>
        <Parameter name="duplex"/>
      </Parameters>
    </Constraint>
    <Constraint text="(copies = 0 &amp;&amp; pages = 1) || (copies = 0 &amp;&amp; pages = 30) || (copies = 1 &amp;&amp; pages = 1) || (copies = 2 &amp;&amp; pages = 1) || (copies = 10 &amp;&amp; pages = 1) || (copies = 1 &amp;&amp; pages = 30) || (copies = 2 &amp;&amp; pages = 30) || (duplex = true &amp;&amp; pages = 30)">
      <Parameters>
        <Parameter name="copies"/>
        <Parameter name="pages"/>
        <Parameter name="duplex"/>
      </Parameters>
    </Constraint>
  </Constraints>
</System>
